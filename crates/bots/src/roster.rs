//! The bots, dummies and grunts that play inside the server.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Entry, Match, MatchMode, Player};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3Swizzles};
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};
use swoop_shared::tuning::{NPCS, PartId, Skill};

use crate::{Bot, Role, Routes, Senses, drive};

/// Dummies and grunts share a team, so they leave each other alone.
const NPC_TEAM: u8 = u8::MAX;

enum Controller {
    Bot(Box<Bot>),
    /// Stands still, and fires every so many ticks if at all.
    Dummy {
        every: Option<Tick>,
        since: Tick,
    },
}

pub struct BotRoster {
    members: Vec<(PlayerId, Controller)>,
    /// The members who are bots, oldest first.
    bots: Vec<PlayerId>,
    /// Surveyed when the first bot needs them.
    routes: Option<Arc<Routes>>,
    rng: Pcg32,
}

impl BotRoster {
    pub fn new(seed: u64, routes: Option<Arc<Routes>>) -> Self {
        Self { members: Vec::new(), bots: Vec::new(), routes, rng: Pcg32::seed_from_u64(seed) }
    }

    /// Adds or removes bots until there are `count`, keeping the teams even. A bot that stands in a closed round
    /// plays it out, as long as there are no more than `most`: its leaving could decide the round.
    pub fn fill(&mut self, game: &mut Match, count: usize, most: usize, skill: &Skill) {
        while self.bots.len() > count {
            let expendability = |bot: &&Player| {
                let team_size = game.players().filter(|other| other.profile.team == bot.profile.team).count();
                (team_size, !bot.is_standing())
            };
            let Some(leaver) = self.bots.iter().filter_map(|id| game.player(*id)).max_by_key(expendability) else {
                break;
            };
            if leaver.is_standing() && game.is_round_closed() && self.bots.len() <= most {
                break;
            }
            let leaver = leaver.id();
            self.bots.retain(|id| *id != leaver);
            self.members.retain(|(id, _)| *id != leaver);
            game.leave(leaver);
        }
        while self.bots.len() < count {
            let name = (1..)
                .map(|n| format!("Bot {n}"))
                .find(|name| game.players().all(|player| !player.profile.name.eq_ignore_ascii_case(name)));
            let entry = Entry { name: name.unwrap_or_default(), kit: game.rarest_hunter(), ..Entry::default() };
            let id = self.add_brain(game, entry, skill);
            self.bots.push(id);
        }
    }

    pub fn bot_count(&self) -> usize {
        self.bots.len()
    }

    pub fn needs_routes(&self) -> bool {
        self.members.iter().any(|(_, controller)| matches!(controller, Controller::Bot(_)))
    }

    pub fn set_routes(&mut self, routes: Arc<Routes>) {
        self.brains().for_each(|bot| bot.set_routes(Arc::clone(&routes)));
        self.routes = Some(routes);
    }

    /// Surveys new rules at once, or else when the first bot joins.
    pub fn survey(&mut self, rules: &Rules) {
        self.routes = None;
        if self.needs_routes() {
            self.set_routes(Arc::new(Routes::survey(rules)));
        }
    }

    pub fn set_skill(&mut self, skill: &Skill) {
        self.brains().for_each(|bot| bot.set_skill(skill.clone()));
    }

    /// Removes any dummies and grunts, and in `practice` adds the arena's.
    pub fn add_npcs(&mut self, game: &mut Match, skill: &Skill) {
        self.members.extract_if(.., |(id, _)| !self.bots.contains(id)).for_each(|(id, _)| game.leave(id));
        if game.state().mode != MatchMode::Practice {
            return;
        }
        let rules = Arc::clone(game.rules());
        let [a_dummy, a_grunt] = NPCS.map(|name| {
            let kit: PartId = rules.tuning.hunter.find(name).expect("a tuning without it is refused");
            Entry { name: name[..1].to_uppercase() + &name[1..], kit, team: Some(NPC_TEAM), ..Entry::default() }
        });
        for dummy in &rules.arena.layout.dummy {
            let id = game.join(Entry { home: Some(dummy.at.get()), damage: dummy.damage, ..a_dummy.clone() });
            let every = dummy.damage.map(|_| (TICK_HZ as f32 / dummy.rate.unwrap_or(1.0)).round() as Tick);
            self.members.push((id, Controller::Dummy { every, since: game.now() }));
        }
        for grunt in &rules.arena.layout.grunt {
            self.add_brain(game, Entry { home: Some(grunt.at.get()), ..a_grunt.clone() }, skill);
        }
    }

    /// Sets every member's input for the next tick.
    pub fn think(&mut self, game: &mut Match) {
        for (id, controller) in &mut self.members {
            drive(game, *id, |senses| match controller {
                Controller::Bot(bot) => senses.with_soft_target(bot.think(senses)),
                Controller::Dummy { every, since } => {
                    aim_dummy(senses, every.is_some_and(|every| (senses.now - *since).is_multiple_of(every)))
                }
            });
        }
    }

    fn brains(&mut self) -> impl Iterator<Item = &mut Bot> {
        self.members.iter_mut().filter_map(|(_, controller)| match controller {
            Controller::Bot(bot) => Some(&mut **bot),
            Controller::Dummy { .. } => None,
        })
    }

    fn add_brain(&mut self, game: &mut Match, entry: Entry, skill: &Skill) -> PlayerId {
        let routes = self.routes.get_or_insert_with(|| Arc::new(Routes::survey(game.rules())));
        let role = if game.rules().tuning.hunter[entry.kit].npc { Role::Grunt } else { Role::Hunter };
        let bot = Bot::new(Arc::clone(routes), skill.clone(), role, self.rng.next_u64());
        let id = game.join(entry);
        self.members.push((id, Controller::Bot(Box::new(bot))));
        id
    }
}

fn aim_dummy(senses: &Senses, due: bool) -> Input {
    let tuning = &senses.rules.tuning;
    let range = tuning.hunter[senses.hunter.kit].primary.id().map_or(0.0, |id| tuning.attack[id].range);
    let target = senses
        .nearest(senses.enemies().filter(|enemy| due && senses.distance(enemy.pos) <= range && senses.sees(enemy)));
    target.map_or_else(Input::default, |enemy| {
        Input::new(Buttons::PRIMARY, Vec2::ZERO, (enemy.pos - senses.hunter.pos).xz())
    })
}
