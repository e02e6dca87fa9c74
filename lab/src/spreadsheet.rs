//! Tables as CSV files.

use std::path::Path;

use anyhow::Result;
use swoop_output::Output;
use swoop_shared::file::FileError;

/// A file for a table, which may replace another that has the same first heading.
pub fn create(path: &Path, first_heading: &str) -> Result<Output, FileError> {
    Output::create(path, "a table that this command wrote", |start| {
        start.starts_with(format!("{first_heading},").as_bytes())
    })
}

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let as_text = |cell: String| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        if is_formula { format!("'{cell}") } else { cell }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row.into_iter().map(as_text)))?;
    Ok(writer.into_inner()?)
}
