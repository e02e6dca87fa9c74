//! Gives an admin commands on a thread, in order, so that the window never waits for the server.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use swoop_net::join::{AdminCommand, Endpoint, JoinError};

pub struct AdminClient {
    outgoing: Sender<AdminCommand>,
    replies: Receiver<Result<String, JoinError>>,
    unanswered: usize,
}

impl AdminClient {
    pub fn new(server: Endpoint) -> Self {
        let ((outgoing, admin), (reply, replies)) = (channel(), channel());
        thread::spawn(move || admin.iter().try_for_each(|command| reply.send(server.command(&command))));
        Self { outgoing, replies, unanswered: 0 }
    }

    pub fn give(&mut self, command: AdminCommand) {
        self.unanswered += usize::from(self.outgoing.send(command).is_ok());
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// Takes the replies that have come, and returns the last refusal among them.
    pub fn refusal(&mut self) -> Option<JoinError> {
        self.replies.try_iter().inspect(|_| self.unanswered -= 1).filter_map(Result::err).last()
    }
}
