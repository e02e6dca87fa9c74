//! The menu's page of hunters.

use bevy::prelude::*;
use bevy_egui::egui::{Button, RichText, Ui};
use swoop_net::client::Session;
use swoop_net::join::AdminCommand;
use swoop_net::protocol::ClientMessage;
use swoop_shared::tuning::{EXTRA_HUNTERS, Kit, Tuning};

use crate::live::Live;
use crate::scene::Scene;
use crate::settings::Settings;
use crate::ui::title;

/// The match's hunters, and then the extra ones that it lacks, which its host or an admin can add.
pub fn draw(
    ui: &mut Ui,
    scene: Option<&Scene>,
    settings: &mut Settings,
    session: &mut Session,
    mut live: Option<&mut Live>,
) {
    let own = scene.map_or_else(Tuning::default, |scene| scene.rules.tuning.clone());
    let extend = |tuning: Tuning, (name, _): &(&str, &str)| {
        tuning.with_extra_hunter(name).map_or(tuning, |with| with.keeping_ids_of(&own))
    };
    let all = EXTRA_HUNTERS.iter().fold(own.clone(), extend);
    for kit in all.playable() {
        let (name, is_there) = (all.hunter.name(kit), own.hunter.get(kit).is_some());
        let button = Button::selectable(settings.hunter == name, RichText::new(title(name)).size(16.0));
        let button = button.frame_when_inactive(true).min_size([ui.available_width(), 26.0].into());
        let may_pick = is_there || live.as_ref().is_none_or(|live| live.admin.is_some());
        if ui.add_enabled(may_pick, button).on_disabled_hover_text("This server's tuning does not have her").clicked() {
            settings.hunter = name.to_owned();
            match live.as_deref_mut() {
                Some(Live { admin: Some(admin), awaited_hunter, .. }) if !is_there => {
                    admin.give(AdminCommand::AddHunter(name.to_owned()));
                    *awaited_hunter = Some(name.to_owned());
                }
                _ => session.request(ClientMessage::Hunter(kit)),
            }
        }
        ui.label(describe(&all.hunter[kit], &all));
    }
    ui.weak("You change hunter when you next spawn.");
}

/// Asks for a hunter that was being added, once the server has it.
pub fn follow_addition(scene: Res<Scene>, mut session: ResMut<Session>, live: Option<NonSendMut<Live>>) {
    let Some(mut live) = live else { return };
    let kit = live.awaited_hunter.as_ref().and_then(|name| scene.rules.tuning.find_playable(name).ok());
    if let Some(kit) = kit {
        session.request(ClientMessage::Hunter(kit));
        live.awaited_hunter = None;
    }
}

fn describe(kit: &Kit, tuning: &Tuning) -> String {
    let attacks = [&kit.primary, &kit.secondary, &kit.ability]
        .into_iter()
        .filter_map(|part| part.id())
        .map(|id| title(tuning.attack.name(id)));
    let traits = [
        (kit.sprints, "Sprints"),
        (kit.shield, "Shield"),
        (kit.carries, "Carries downed allies"),
        (kit.empowered.id().is_some(), "Dash empowers a shot"),
    ];
    let traits = traits.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_owned());
    [format!("{} health", kit.health)].into_iter().chain(attacks).chain(traits).collect::<Vec<String>>().join(" · ")
}
