// An imported level or a mover: flat colours with a metre grid, cut away wherever it would hide the hunter in focus.

#import bevy_pbr::mesh_functions::{get_world_from_local, mesh_position_local_to_world}
#import bevy_pbr::mesh_view_bindings::view
#import bevy_pbr::view_transformations::position_world_to_clip

struct Cut {
    // The hunter's feet, and the radius of the hole around the line of sight to it.
    focus: vec4<f32>,
    // The height above which a roof goes, and how far from the line of sight. Then the height of the hunter's head.
    roof: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> cut: Cut;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(5) color: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) local: vec3<f32>,
    @location(2) @interpolate(flat) normal: vec3<f32>,
    @location(3) @interpolate(flat) color: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world = mesh_position_local_to_world(get_world_from_local(in.instance), vec4(in.position, 1.0)).xyz;
    let toward_eye = normalize(view.world_position - world);
    // The inside of a wall that is cut open lies on the floor under it, and has to win.
    let lift = select(0.0, 0.03, dot(in.normal, toward_eye) < 0.0);
    return Fragment(position_world_to_clip(world + toward_eye * lift), world, in.position, in.normal, in.color);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let to_line = abs(fract(in.local + 0.5) - 0.5) / max(fwidth(in.local), vec3(1e-4)) + step(vec3(0.7), abs(in.normal)) * 9.0;
    let chest = cut.focus.xyz + vec3(0.0, 1.0, 0.0);
    let sight = normalize(view.world_position - chest);
    let along = dot(in.world - chest, sight);
    let aside = length(in.world - chest - sight * along);
    let is_back = dot(in.normal, view.world_position - in.world) < 0.0;
    let hides = along > 0.6 && aside < cut.focus.w && in.world.y > cut.focus.y + 0.9;
    if hides || (in.world.y > cut.roof.x && aside < cut.roof.y) || (is_back && in.world.y > cut.roof.z) {
        discard;
    }
    if is_back {
        return vec4(in.color.rgb * 0.12, 1.0);
    }
    // What is far below is dim, so that floors can be told apart.
    let depth = mix(0.4, 1.0, clamp(1.0 + (in.world.y - cut.focus.y) / 10.0, 0.0, 1.0));
    let grid = mix(0.8, 1.0, min(min(to_line.x, min(to_line.y, to_line.z)), 1.0));
    return vec4(in.color.rgb * depth * grid, 1.0);
}
