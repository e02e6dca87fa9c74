use swoop_client::settings::Settings;
use swoop_shared::file::Source;
use swoop_tests::damage::{NAME, assert_survives_text};
use swoop_tests::{assert_refuses, binary, stored};

#[test]
fn without_a_display_it_names_the_headless_command() {
    assert_refuses(binary("swoop").env_remove("DISPLAY"), 1, &["no display", "swoop-lab match"]);
}

#[test]
fn a_wrong_flag_or_file_is_a_wrong_call() {
    for (args, word) in [
        (["--link", "fibre"], "cable"),
        (["--hunter", "bob"], "elluna"),
        (["--tuning", "gone.toml"], "gone.toml"),
        (["--name", ""], "24"),
    ] {
        assert_refuses(binary("swoop").env_remove("DISPLAY").args(args), 2, &[word]);
    }
}

#[test]
fn a_damaged_settings_file_is_read_or_refused_by_name() {
    let sound = "name = \"Zoë\"\ngraphics = \"low\"\nvolume = 0.6\n[controls]\nkeys.dash = \"KeyF\"\ngamepad.jump = \"South\"\n";
    assert_survives_text(sound, |text| Settings::read(&Source::new(NAME, text)).map(drop));
}

#[test]
fn the_settings_of_release_0_1_open() {
    let settings = Settings::read(&Source::read(&stored("settings.toml")).unwrap()).unwrap();
    assert_eq!((&*settings.hunter, settings.volume, settings.controls.keys.len()), ("kai", 0.3, 2));
}
