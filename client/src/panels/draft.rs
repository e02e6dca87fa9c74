//! The tuning as the panel is editing it: undo, sending each change to the server, and saving.

use std::path::Path;
use std::sync::Arc;

use swoop_net::join::AdminCommand;
use swoop_output::edit;
use swoop_shared::file::{FileError, Source};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::{Key, Tuning};
use toml::{Table, Value};

use crate::admin::AdminClient;

pub struct Draft {
    pub values: Table,
    pub keys: Vec<Key>,
    /// It reaches the match, but is no part of the values, and is never saved.
    pub cooldowns_off: bool,
    /// The server's rules that the draft last saw, and the values that the server has been told of.
    rules: Arc<Rules>,
    sent: Table,
    /// The values after each finished edit.
    history: Vec<Table>,
}

pub fn value_at<'a>(table: &'a mut Table, path: &[String]) -> Option<&'a mut Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(table.get_mut(first)?, |value, key| value.get_mut(key))
}

impl Draft {
    pub fn new(rules: &Arc<Rules>) -> Self {
        let values = rules.tuning.to_table();
        Self {
            keys: rules.tuning.keys(),
            cooldowns_off: false,
            rules: Arc::clone(rules),
            sent: values.clone(),
            history: vec![values.clone()],
            values,
        }
    }

    /// The draft as a tuning, if it is a valid one.
    pub fn tuning(&self) -> Result<Tuning, FileError> {
        Tuning::read_whole(&Source::new("the panel", self.values.to_string()))
            .map(|tuning| tuning.keeping_ids_of(&self.rules.tuning))
    }

    pub fn can_undo(&self) -> bool {
        self.history.len() > 1
    }

    pub fn undo(&mut self) {
        if self.can_undo() {
            self.history.pop();
            self.values = self.history[self.history.len() - 1].clone();
            self.list_keys();
        }
    }

    /// To follow an edit that may have added or removed keys.
    fn list_keys(&mut self) {
        if let Ok(tuning) = self.tuning() {
            self.keys = tuning.keys();
        }
    }

    /// Goes back to what the server has.
    pub fn revert(&mut self, rules: &Arc<Rules>) {
        (self.rules, self.values, self.keys) = (Arc::clone(rules), rules.tuning.to_table(), rules.tuning.keys());
        (self.sent, self.cooldowns_off) = (self.values.clone(), false);
    }

    /// Sends what has been edited, or else takes up what others have. `dragging` is an edit that has yet to finish.
    pub fn exchange(&mut self, rules: &Arc<Rules>, admin: Option<&mut AdminClient>, dragging: bool) {
        if !dragging && self.history.last() != Some(&self.values) {
            self.history.push(self.values.clone());
            self.list_keys();
        }
        if admin.as_ref().is_some_and(|admin| !admin.is_idle()) {
            return;
        }
        let wanted = self.with_cooldowns();
        if let Some(admin) = admin.filter(|_| wanted != self.sent) {
            admin.give(AdminCommand::Tune(edit::changes(&self.sent, &wanted).to_string()));
            self.sent = wanted;
        } else if !dragging && !self.cooldowns_off && !Arc::ptr_eq(rules, &self.rules) {
            self.revert(rules);
        }
    }

    /// Makes the file an overlay that gives the draft. Its other keys and its comments stay.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let source = edit::read_or_empty(path)?;
        let stored = Tuning::default().overlaid(&source)?.to_table();
        edit::save(path, &source, &edit::changes(&stored, &self.tuning()?.to_table()))
    }

    /// A primary attack's cooldown is its rate of fire, and stays.
    fn with_cooldowns(&self) -> Table {
        let (mut values, tuning) = (self.values.clone(), &self.rules.tuning);
        let is_primary = |name: &str| {
            tuning
                .hunter
                .iter()
                .flat_map(|(_, kit)| [kit.primary.id(), kit.empowered.id()])
                .flatten()
                .any(|id| tuning.attack.name(id) == name)
        };
        let cooldowns =
            self.keys.iter().filter(|key| self.cooldowns_off && key.path.len() == 3 && key.path[2] == "cooldown");
        for key in cooldowns.filter(|key| key.path[0] == "dash" || !is_primary(&key.path[1])) {
            value_at(&mut values, &key.path).into_iter().for_each(|value| *value = Value::Float(0.0));
        }
        values
    }
}
