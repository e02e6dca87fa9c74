//! The menu: play, practise, host, join, pick a hunter, settings. It also says why a connection was refused or lost.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use swoop_net::client::Session;
use swoop_net::join::DEFAULT_PORT;
use swoop_shared::game::MatchMode;

use super::options::{self, Rebinding};
use super::picker;
use crate::args::Args;
use crate::joining::{Joining, Next};
use crate::live::Live;
use crate::plan::{Destination, Plan};
use crate::scene::Scene;
use crate::settings::Settings;
use crate::ui::{Panels, Trouble, title};

const WIDTH: f32 = 380.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Main,
    Play,
    Host,
    Join,
    Hunter,
    Settings,
}

#[derive(Resource, Default)]
pub struct Menu {
    page: Page,
    spectate: bool,
    rebinding: Option<Rebinding>,
    /// The settings as they were last saved.
    saved: Option<Settings>,
}

pub fn draw(
    mut contexts: EguiContexts,
    (scene, joining): (Option<Res<Scene>>, Option<Res<Joining>>),
    mut session: ResMut<Session>,
    mut live: Option<NonSendMut<Live>>,
    (mut menu, mut panels, mut settings, mut args): (ResMut<Menu>, ResMut<Panels>, ResMut<Settings>, ResMut<Args>),
    devices: options::Listening,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    panels.menu |= panels.trouble.is_some() || (live.is_none() && !devices.watching_replay());
    if !panels.menu {
        (menu.page, menu.rebinding) = (Page::Main, None);
        return Ok(());
    }

    let mut chosen: Option<Result<Plan, String>> = None;
    let window = egui::Window::new("Swoop").title_bar(false).resizable(false).anchor(Align2::CENTER_CENTER, [0.0; 2]);
    window.default_width(WIDTH).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
        ui.vertical_centered(|ui| ui.label(RichText::new("SWOOP").size(26.0).color(Color32::WHITE)));
        egui::ScrollArea::vertical()
            .max_height(context.content_rect().height() - 80.0)
            .min_scrolled_height(600.0)
            .show(ui, |ui| {
                if let Some(joining) = &joining {
                    let share = joining.percent() as f32 / 100.0;
                    let text = if share > 0.0 {
                        format!("Receiving the level: {}%", joining.percent())
                    } else {
                        "Joining…".to_owned()
                    };
                    ui.add(egui::ProgressBar::new(share).text(text).animate(true));
                    if big_button(ui, "Cancel") {
                        commands.remove_resource::<Joining>();
                    }
                    return;
                }
                if let Some(Trouble { why, again }) = panels.trouble.clone() {
                    ui.colored_label(Color32::LIGHT_RED, why);
                    chosen = again.filter(|_| big_button(ui, "Rejoin")).map(Ok);
                    panels.trouble.take_if(|_| big_button(ui, "Menu"));
                    return;
                }
                let plan =
                    |destination: Result<Destination, String>, args: &Args, settings: &Settings, spectate: bool| {
                        destination.map(|destination| args.plan_for(destination, settings, spectate))
                    };
                match menu.page {
                    Page::Main => {
                        panels.menu = !(scene.is_some()
                            && (live.is_some() || devices.watching_replay())
                            && big_button(ui, "Resume"));
                        chosen = main_page(ui, &mut menu, &args, &mut commands)
                            .map(|destination| plan(destination, &args, &settings, false));
                        if let Some(invitation) = live.as_ref().and_then(|live| live.invitation()) {
                            ui.label(invitation);
                        }
                    }
                    Page::Play | Page::Host => {
                        chosen = match_page(ui, menu.page == Page::Host, &mut args)
                            .map(|destination| plan(destination, &args, &settings, false))
                    }
                    Page::Join => {
                        chosen = join_page(ui, &mut menu, &mut settings, &mut args)
                            .map(|destination| plan(destination, &args, &settings, menu.spectate))
                    }
                    Page::Hunter => {
                        picker::draw(ui, scene.as_deref(), &mut settings, &mut session, live.as_deref_mut())
                    }
                    Page::Settings => options::draw(ui, &mut settings, &mut menu.rebinding, &devices),
                }
                if menu.page != Page::Main && big_button(ui, "Back") {
                    (menu.page, menu.rebinding) = (Page::Main, None);
                }
            });
    });

    let settled = !context.egui_wants_keyboard_input() && !context.input(|input| input.pointer.any_down());
    if (settled || chosen.is_some()) && menu.saved.replace(settings.clone()).is_some_and(|saved| saved != *settings) {
        settings.save().unwrap_or_else(|error| panels.tell(error.0));
    }
    match chosen {
        Some(Ok(plan)) => commands.insert_resource(Next::Play(plan)),
        Some(Err(why)) => panels.trouble = Some(Trouble { why, again: None }),
        None => {}
    }
    Ok(())
}

fn big_button(ui: &mut Ui, text: &str) -> bool {
    ui.add_sized([WIDTH, 28.0], egui::Button::new(RichText::new(text).size(16.0))).clicked()
}

fn main_page(
    ui: &mut Ui,
    menu: &mut Menu,
    args: &Args,
    commands: &mut Commands,
) -> Option<Result<Destination, String>> {
    let mut leads_to =
        |ui: &mut Ui, text: &str, page: Page| menu.page = if big_button(ui, text) { page } else { menu.page };
    leads_to(ui, "Play against bots", Page::Play);
    let practise = big_button(ui, "Practise");
    leads_to(ui, "Host", Page::Host);
    leads_to(ui, "Join", Page::Join);
    leads_to(ui, "Pick a hunter", Page::Hunter);
    leads_to(ui, "Settings", Page::Settings);
    if big_button(ui, "Quit") {
        commands.insert_resource(Next::Quit);
    }
    ui.weak("F1 tuning · F2 network · F3 onset policy · F8 save a replay");
    practise.then(|| {
        let mut args = args.clone();
        (args.serve.game.mode, args.serve.game.arena, args.bots) = (MatchMode::Practice, None, None);
        args.embedded(None).map_err(|error| error.0)
    })
}

fn match_page(ui: &mut Ui, host: bool, args: &mut Args) -> Option<Result<Destination, String>> {
    let (mut bots, game) = (args.bot_count(), &mut args.serve.game);
    egui::Grid::new("match").spacing([12.0, 8.0]).show(ui, |ui| {
        let modes = [MatchMode::Brawl, MatchMode::Rounds, MatchMode::Practice];
        options::choice(ui, "Mode", &mut game.mode, modes.map(|mode| (title(&mode.to_string()), mode)));
        let arenas = swoop_levels::BUILT_IN_NAMES.map(|name| (title(name), Some(name.to_owned())));
        options::choice(ui, "Arena", &mut game.arena, [("Default".to_owned(), None)].into_iter().chain(arenas));
        options::choice(
            ui,
            "Bots' skill",
            &mut game.skill,
            ["easy", "normal", "hard"].map(|skill| (title(skill), skill.to_owned())),
        );
        ui.label("Bots");
        args.bots = ui.add(egui::Slider::new(&mut bots, 0..=31)).changed().then_some(bots).or(args.bots);
    });
    if host {
        ui.label(format!("Others join on port {DEFAULT_PORT}, over both TCP and UDP, with a password that is shown once the match starts."));
    }
    let bind = host.then(|| SocketAddr::from((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT)).into());
    big_button(ui, "Start").then(|| args.embedded(bind).map_err(|error| error.0))
}

fn join_page(
    ui: &mut Ui,
    menu: &mut Menu,
    settings: &mut Settings,
    args: &mut Args,
) -> Option<Result<Destination, String>> {
    let mut password = args.password.take().unwrap_or_default();
    egui::Grid::new("join").spacing([12.0, 8.0]).num_columns(2).show(ui, |ui| {
        for (label, text, secret) in [("Server", &mut settings.server, false), ("Password", &mut password, true)] {
            ui.label(label);
            ui.add(egui::TextEdit::singleline(text).password(secret));
            ui.end_row();
        }
    });
    ui.checkbox(&mut menu.spectate, "Only watch");
    args.password = Some(password).filter(|password| !password.is_empty());
    big_button(ui, "Join").then(|| settings.server.trim().parse().map(|address| args.server(address)))
}
