//! Who may have how much: live viewers, and misses on unknown names.

mod misses;
mod viewers;

use std::net::{IpAddr, Ipv6Addr};

pub(crate) use misses::{Rations, Ticket};
pub(crate) use viewers::{Seat, Viewers};

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Whom a limit counts against: an IPv4 address, or an IPv6 /64, since one host can use all of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Client(IpAddr);

impl From<IpAddr> for Client {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}
