//! The report, as a browser builds it.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use swoop_tests::{binary, json};

#[test]
fn the_report_opens_in_chromium_and_a_hunter_named_script_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = "<script>document.body.remove()</script>";
    let hunter = "{ health = 1000, dash = 'teledash', primary = 'rifle' }";
    fs::write(folder.path().join("tuning.toml"), format!("hunter.'{name}' = {hunter}")).unwrap();
    let arguments = "report --out report.html --tuning tuning.toml --trials 1 --json";
    let report = json(binary("swoop-lab").current_dir(&folder).args(arguments.split(' ')));

    // Chromium has no sandbox for root, and will not start there unless it is told so.
    let as_root = fs::metadata(folder.path()).unwrap().uid() == 0;
    let output = Command::new("chromium")
        .args(as_root.then_some("--no-sandbox"))
        .args(["--headless", "--disable-gpu", "--no-first-run", "--dump-dom", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
        .arg(format!("--user-data-dir={}/profile", folder.path().display()))
        .arg(format!("file://{}/report.html", folder.path().display()))
        .output()
        .expect("`scripts/setup test` installs chromium");
    let page = String::from_utf8_lossy(&output.stdout).to_lowercase();

    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"), "{page:.2000}");
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
    assert!(page.matches("<svg").count() > 20);
    for row in report["mechanics"].as_array().unwrap() {
        let name = row["name"].as_str().unwrap().to_lowercase().replace('<', "&lt;").replace('>', "&gt;");
        assert!(page.contains(&name), "{name}");
    }
}
