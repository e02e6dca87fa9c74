"""Makes yard.glb, as docs/blender.md describes it. Usage: blender --background --python yard.py"""

import os

import bpy


def box(name: str, at: tuple, size: tuple, colour: tuple) -> bpy.types.Object:
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    cube = bpy.context.object
    cube.name, cube.scale = name, size
    paint = bpy.data.materials.new(name)
    paint.diffuse_color = (*colour, 1)
    cube.data.materials.append(paint)
    return cube


def empty(name: str, at: tuple, parent: bpy.types.Object | None = None) -> bpy.types.Object:
    bpy.ops.object.empty_add(location=at)
    point = bpy.context.object
    point.name = name
    if parent:
        bpy.context.view_layer.update()
        point.parent, point.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return point


bpy.ops.wm.read_factory_settings(use_empty=True)
box("West", (-14, 0, -1), (16, 20, 2), (0.15, 0.4, 0.2))
box("East", (14, 0, -1), (16, 20, 2), (0.5, 0.35, 0.2))
box("Guard rail", (-14, 9.8, 0.5), (8, 0.4, 1), (0.6, 0.1, 0.1))
empty("Spawn", (-10, 0, 0))["team"] = 0
empty("Spawn", (10, 0, 0))["team"] = 1
ferry = box("Mover", (-4, 0, -0.25), (4, 4, 0.5), (0.9, 0.7, 0.1))
ferry["speed"] = 2
empty("End", (4, 0, -0.25), ferry)
empty("Landing", (16, 4, 0), box("Pad", (-16, 4, 0.1), (2, 2, 0.2), (1, 1, 1)))
empty("Exit", (-18, -6, 0), box("Door-portal", (20, -6, 1.5), (1, 2, 3), (1, 1, 1)))
box("Fire-hazard", (14, 7, 0.1), (3, 3, 0.2), (1, 0, 0))["damage"] = 250
empty("Station", (-12, 3, 0))["hint"] = "Ride the ferry."
bpy.ops.curve.primitive_bezier_curve_add(radius=9, location=(0, -7, 1))
bpy.context.object.name = "Rail"
path = os.path.join(os.path.dirname(os.path.abspath(__file__)), "yard.glb")
bpy.ops.export_scene.gltf(filepath=path, export_extras=True, use_mesh_edges=True, export_apply=True)
