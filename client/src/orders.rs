//! Gives an admin's orders on a thread, in order, so that the window never waits for the server.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use swoop_net::join::{Contact, JoinError, Order};

pub struct Orders {
    outgoing: Sender<Order>,
    replies: Receiver<Result<String, JoinError>>,
    unanswered: usize,
}

impl Orders {
    pub fn new(server: Contact) -> Self {
        let ((outgoing, orders), (reply, replies)) = (channel(), channel());
        thread::spawn(move || orders.iter().try_for_each(|order| reply.send(server.order(&order))));
        Self { outgoing, replies, unanswered: 0 }
    }

    pub fn give(&mut self, order: Order) {
        self.unanswered += usize::from(self.outgoing.send(order).is_ok());
    }

    pub fn is_idle(&self) -> bool {
        self.unanswered == 0
    }

    /// Takes the replies that have come, and returns the last refusal among them.
    pub fn refusal(&mut self) -> Option<JoinError> {
        self.replies.try_iter().inspect(|_| self.unanswered -= 1).filter_map(Result::err).last()
    }
}
