//! What a process has used, as Linux counts it.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

/// The memory that it holds now, in megabytes.
pub fn resident_mb(id: u32) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).context("measuring a process needs Linux")?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")?.trim().parse::<f64>().ok());
    Ok(kib.context("the process has ended")? * 1024.0 / 1e6)
}

/// The time that its threads have run, in the kernel too.
pub fn cpu_time(id: u32) -> Result<Duration> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).context("measuring a process needs Linux")?;
    let nanoseconds = threads.filter_map(|thread| {
        fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    });
    Ok(Duration::from_nanos(nanoseconds.sum()))
}
