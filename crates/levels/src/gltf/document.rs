//! Opens a glTF file for its geometry, and checks what the `gltf` crate takes on trust.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Source, View};
use gltf::{Accessor, Document, Glb};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use swoop_shared::arena::geometry::MAX_TRIANGLES;

use crate::files::{Files, MAX_BYTES, named};

/// The JSON, without the buffers in it, takes many times its size in memory.
const MAX_VALUES: usize = 2_000_000;
/// What a file may require although none of it is read.
const HARMLESS: [&str; 5] = ["KHR_texture_", "EXT_texture_", "KHR_materials_", "KHR_lights_", "OMI_"];

/// The document, and the bytes of each of its buffers.
pub fn open(bytes: &[u8], folder: &Path, files: &mut Files) -> Result<(Document, Vec<Vec<u8>>), String> {
    let glb = bytes.starts_with(b"glTF").then(|| glb(bytes)).transpose()?;
    let json = glb.as_ref().map_or(bytes, |glb| &glb.json);
    let document = document(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))?;
    let (mut buffers, mut own, mut room) = (Vec::new(), glb.and_then(|glb| glb.bin), MAX_BYTES);
    for buffer in document.buffers() {
        let data = match buffer.source() {
            Source::Bin => {
                own.take().ok_or("a buffer has no `uri`, and the file has no binary part for it")?.into_owned()
            }
            Source::Uri(uri) => match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
                Some((_, text)) => {
                    STANDARD.decode(text).map_err(|error| format!("buffer {} is damaged: {error}", buffer.index()))?
                }
                None => files.read(&named(&percent_decode_str(uri).decode_utf8_lossy(), folder)?, room)?,
            },
        };
        if data.len() < buffer.length() {
            return Err(format!(
                "buffer {} is cut short: it has {} of {} bytes",
                buffer.index(),
                data.len(),
                buffer.length()
            ));
        }
        room = room.saturating_sub(data.len() as u64);
        buffers.push(data);
    }
    Ok((document, buffers))
}

fn glb(bytes: &[u8]) -> Result<Glb<'_>, String> {
    match bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length) as usize) {
        Some(length) if (20..=bytes.len()).contains(&length) => {
            Glb::from_slice(&bytes[..length]).map_err(|error| format!("is damaged: {error}"))
        }
        Some(length) if length > bytes.len() => Err(format!("is cut short: it has {} of {length} bytes", bytes.len())),
        _ => Err("is cut short or damaged in its header".to_owned()),
    }
}

fn document(json: &[u8]) -> Result<Document, String> {
    if json.iter().filter(|byte| b",[{".contains(byte)).count() > MAX_VALUES {
        return Err(format!("has more than the limit of {MAX_VALUES} values in its JSON"));
    }
    let mut root: Value =
        serde_json::from_slice(json).map_err(|error| format!("is not glTF, or is damaged: {error}"))?;
    let top = root.as_object_mut().ok_or("is not glTF")?;
    let required = top.remove("extensionsRequired").unwrap_or_default();
    let is_harmless = |name: &&str| HARMLESS.iter().any(|start| name.starts_with(start));
    if let Some(name) =
        required.as_array().into_iter().flatten().filter_map(Value::as_str).find(|name| !is_harmless(name))
    {
        return Err(format!(
            "needs the extension {name:.60?}, which is not read; export it without compression or quantisation"
        ));
    }
    // Nothing of these is used, so nothing in them can be wrong.
    ["textures", "images", "samplers", "animations", "skins", "cameras", "extensions"]
        .into_iter()
        .for_each(|key| drop(top.remove(key)));
    for node in items(&mut root, "nodes") {
        ["camera", "skin", "extensions"]
            .into_iter()
            .for_each(|key| drop(node.as_object_mut().map(|node| node.remove(key))));
    }
    for material in items(&mut root, "materials") {
        let colour = material.pointer("/pbrMetallicRoughness/baseColorFactor").cloned().unwrap_or([1.0; 4].into());
        *material = serde_json::json!({ "pbrMetallicRoughness": { "baseColorFactor": colour } });
    }
    let root: gltf::json::Root = serde_json::from_value(root).map_err(|error| format!("is damaged: {error:.200}"))?;
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
        return Err("is damaged: a mesh names an accessor that is not there".to_owned());
    }
    Document::from_json(root).map_err(|error| format!("is damaged: {:.300}", error.to_string()))
}

fn items<'a>(root: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    root.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Refuses an accessor that is of none of these types and shapes, or that reaches outside its buffer.
pub fn check(accessor: &Accessor, types: &[DataType], shapes: &[Dimensions]) -> Result<(), String> {
    let (count, size) = (accessor.count(), accessor.size());
    let holds = |view: View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end =
            count.checked_sub(1).and_then(|gaps| gaps.checked_mul(stride)?.checked_add(size)?.checked_add(offset));
        stride >= size
            && end.is_some_and(|end| end <= view.length())
            && view.offset().checked_add(view.length()).is_some_and(|end| end <= view.buffer().length())
    };
    if count > 3 * MAX_TRIANGLES {
        return Err(format!("has more than the limit of {MAX_TRIANGLES} triangles in one mesh"));
    }
    let is_sound = types.contains(&accessor.data_type())
        && shapes.contains(&accessor.dimensions())
        && accessor.view().is_none_or(|view| holds(view, accessor.offset(), count, size))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && holds(values.view(), values.offset(), sparse.count(), size)
                && sparse.count() <= count
        });
    is_sound.then_some(()).ok_or_else(|| {
        format!("is damaged: accessor {} has the wrong type, or reaches outside its buffer", accessor.index())
    })
}
