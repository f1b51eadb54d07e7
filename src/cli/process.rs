//! What the subcommands share: the async runtime, local addresses and the terminal.

use anyhow::Result;
use std::io::IsTerminal;
use std::net::{Ipv4Addr, SocketAddr};

pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    #[allow(deprecated, reason = "ring builds on a Raspberry Pi with a C compiler alone, and keeps the binary small")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    result
}

/// The address at which a program on this machine can reach a listener.
pub fn reachable(listen: SocketAddr) -> SocketAddr {
    if listen.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, listen.port()).into() } else { listen }
}

pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal()
}
