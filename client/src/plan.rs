//! What to play, and where.

use swoop_net::join::{Address, Endpoint, Hello};
use swoop_net::link::LinkSpec;
use swoop_server::Config;

#[derive(Clone)]
pub struct Plan {
    pub destination: Destination,
    pub hello: Hello,
    /// The hunter to ask for if `hello` names none, and the server has it.
    pub favourite: String,
    pub link: LinkSpec,
}

#[derive(Clone)]
pub enum Destination {
    Server {
        contact: Endpoint,
        admin_secret: Option<String>,
    },
    /// With an address, others can join it there.
    Embedded {
        config: Box<Config>,
        bind: Option<Address>,
    },
}
