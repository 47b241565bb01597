//! The one task that writes what players send. Whatever has queued during a commit goes into the next, so that many
//! runs share one wait for the disk. Nobody is answered before their commit is done.

use super::connection::Writers;
use super::runs::{self, Added, ProvedRun};
use super::{Database, players};
use crate::board::server::refusal::{Answer, Refusal};
use sqlx::{Any, AnyConnection, Transaction};
use tokio::sync::{mpsc, oneshot};

const MAX_BATCH: usize = 64;

/// A player's claim to a name, with a run if they have sent one.
struct Write {
    player: String,
    name: String,
    run: Option<ProvedRun>,
    answer_to: oneshot::Sender<Outcome>,
}

/// It holds an `Added` if the write had a run.
type Outcome = Answer<Option<Added>>;

pub(super) struct WriteQueue(mpsc::Sender<Write>);

impl WriteQueue {
    pub fn start(writers: Writers) -> Self {
        let (sender, receiver) = mpsc::channel(MAX_BATCH);
        tokio::spawn(write_batches(writers, receiver));
        Self(sender)
    }
}

impl Database {
    pub async fn add_run(&self, player: &str, name: &str, run: ProvedRun) -> Answer<Added> {
        let added = self.write(player, name, Some(run)).await?;
        Ok(added.expect("a write with a run is answered with one"))
    }

    pub(super) async fn add_name(&self, player: &str, name: &str) -> Answer<()> {
        self.write(player, name, None).await.map(drop)
    }

    async fn write(&self, player: &str, name: &str, run: Option<ProvedRun>) -> Outcome {
        let (answer_to, answer) = oneshot::channel();
        let write = Write { player: player.to_owned(), name: name.to_owned(), run, answer_to };
        // A write that cannot be queued is dropped, and with it `answer_to`, so waiting for the answer fails.
        _ = self.queue.0.send(write).await;
        let added = answer.await.map_err(|_| Refusal::Fault("the database's writer has ended".to_owned()))??;
        self.known_players.note_name(player, name);
        Ok(added)
    }
}

async fn write_batches(writers: Writers, mut queue: mpsc::Receiver<Write>) {
    loop {
        let mut batch = Vec::new();
        if queue.recv_many(&mut batch, MAX_BATCH).await == 0 {
            return;
        }
        let failed_writes = write_batch(&writers, batch).await;
        // The database may have failed on just one of them, so each gets a try of its own.
        for write in failed_writes {
            write_batch(&writers, vec![write]).await;
        }
    }
}

/// Answers every write, unless the database fails on a batch of several. Then it gives them back.
async fn write_batch(writers: &Writers, mut batch: Vec<Write>) -> Vec<Write> {
    let transaction = match writers.begin().await {
        Ok(transaction) => transaction,
        Err(cause) => {
            Refusal::Database(cause).log_fault();
            for write in batch {
                _ = write.answer_to.send(Err(Refusal::DatabaseAway));
            }
            return Vec::new();
        }
    };
    match apply_and_commit(transaction, &batch).await {
        Ok(outcomes) => {
            for (write, outcome) in batch.into_iter().zip(outcomes) {
                _ = write.answer_to.send(outcome);
            }
        }
        Err(cause) if batch.len() == 1 => {
            let write = batch.remove(0);
            _ = write.answer_to.send(Err(cause.into()));
        }
        Err(_) => return batch,
    }
    Vec::new()
}

async fn apply_and_commit(mut transaction: Transaction<'static, Any>, batch: &[Write]) -> sqlx::Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for write in batch {
        match apply(&mut transaction, write).await {
            Err(Refusal::Database(cause)) => return Err(cause),
            outcome => outcomes.push(outcome),
        }
    }
    transaction.commit().await?;
    Ok(outcomes)
}

async fn apply(database: &mut AnyConnection, write: &Write) -> Outcome {
    match &write.run {
        Some(run) => runs::add(database, &write.player, &write.name, run).await.map(Some),
        None => players::claim_name(database, &write.player, &write.name).await.map(|_| None),
    }
}
