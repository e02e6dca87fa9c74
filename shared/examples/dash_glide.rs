//! Dashes, opens the glider, and prints the path: `cargo run --example dash_glide`.

use swoop_shared::event::{Event, Events};
use swoop_shared::hunter::Hunter;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::step;
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::Tuning;

fn main() -> Result<(), String> {
    let (arena, tuning) = (level_ground(), Tuning::default());
    let mut hunter = Hunter::spawned(tuning.find_playable("shiv")?, Vec3::ZERO, &arena, &tuning);
    for tick in 0.. {
        // Jump goes down on the dash's fourth tick, and stays down to keep the glider open.
        let buttons = if tick < 3 { Buttons::DASH } else { Buttons::JUMP };
        let mut events = Events::new();
        step(&mut hunter, Input::new(buttons, Vec2::X, Vec2::X), &arena, &tuning, &mut events);

        let Vec3 { x, y, .. } = hunter.pos;
        let names: Vec<&str> = events.iter().map(Event::name).collect();
        println!("{tick:3} {x:6.2} m along {y:5.2} m up {:5.1} m/s  {}", hunter.ground_speed(), names.join(", "));
        if events.contains(&Event::Land) {
            break;
        }
    }
    Ok(())
}
