//! The review page: a server on the loopback address, with its assets built in.

mod guard;
mod routes;
mod uploads;

use std::net::{Ipv4Addr, TcpListener};

use guard::Guard;
use uploads::Uploads;

use crate::error::{Error, Result};
use crate::native::{self, Folder};
use crate::session::Session;
use crate::workspace::Workspace;

/// Serves until the process ends. `on_ready` gets the page's address. Port 0 is any free one.
pub fn serve(
    folder: Folder,
    workspace: Workspace,
    port: u16,
    on_ready: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let failed = |cause: std::io::Error| Error::io(format!("cannot serve on port {port}: {cause}"));
    let session = Session::new(workspace.clone(), native::now)?;
    let uploads = Uploads::new(folder, workspace, &session.read_inputs()?)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let guard = Guard::new(listener.local_addr().map_err(failed)?.port())?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(8).build();
    let runtime = runtime.map_err(failed)?;
    on_ready(&guard.address())?;
    let serve = async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes::router(session, uploads, guard))
            .await
    };
    runtime.block_on(serve).map_err(failed)
}
