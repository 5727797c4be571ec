//! The review page: a server on the loopback address, with its assets built in.

mod guard;
mod routes;
mod uploads;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use guard::Guard;
use uploads::Uploads;

use crate::error::{Error, Result};
use crate::native::{self, Folder};
use crate::session::Session;
use crate::workspace::Workspace;

/// The pause between two writings of a large workspace's `games.pgn`.
const FLUSH: Duration = Duration::from_secs(2);

/// Ends when the user or the system asks the program to stop.
async fn stopped() -> std::io::Result<()> {
    #[cfg(unix)]
    let mut asked = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut asked = tokio::signal::windows::ctrl_close()?;
    tokio::select! {
        pressed = tokio::signal::ctrl_c() => pressed,
        _ = asked.recv() => Ok(()),
    }
}

/// Serves until it is stopped. `on_ready` gets the page's address. Port 0 is any free one.
pub fn serve(
    folder: Folder,
    workspace: Workspace,
    port: u16,
    on_ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let failed = |cause: std::io::Error| Error::io(format!("cannot serve on port {port}: {cause}"));
    let session = Arc::new(Session::new(workspace.clone(), native::now)?);
    let uploads = session.look(|catalog| Uploads::new(folder, workspace, catalog))??;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let guard = Guard::new(listener.local_addr().map_err(failed)?.port())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(8).build();
    let runtime = runtime.map_err(failed)?;
    on_ready(&guard.address())?;
    let follower = Arc::clone(&session);
    std::thread::spawn(move || {
        loop {
            // It is tried again, and a failure that lasts is told at the end.
            let _ = follower.flush();
            std::thread::sleep(FLUSH);
        }
    });
    let serve = async {
        let router = routes::router(Arc::clone(&session), uploads, guard);
        tokio::select! {
            served = axum::serve(tokio::net::TcpListener::from_std(listener)?, router) => served,
            stopped = stopped() => stopped,
        }
    };
    let served = runtime.block_on(serve).map_err(failed);
    runtime.shutdown_background();
    served.and(session.flush())
}
