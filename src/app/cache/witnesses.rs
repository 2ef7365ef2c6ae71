//! Telling a deleted account from a forge that answers 404 for everybody, as one that has moved
//! does: other accounts that it is known to have are asked for too.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::app::forge::{Account, FetchError, Forge, Forges, Requester};

const MOST_WITNESSES: usize = 3;

#[derive(Default)]
struct Record {
    /// The latest accounts of which we got a calendar, newest first.
    accounts: Vec<Account>,
    has_lost_everybody: bool,
}

/// What a 404 means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The forge still has others.
    Deleted,
    /// There is nothing to doubt it by.
    Unconfirmed,
    Outage,
}

#[derive(Default)]
pub(super) struct Witnesses(Mutex<HashMap<Forge, Record>>);

impl Witnesses {
    fn with<T>(&self, forge: Forge, change: impl FnOnce(&mut Record) -> T) -> T {
        change(self.0.lock().entry(forge).or_default())
    }

    /// Notes an account whose calendar we have, from whatever source.
    pub fn add(&self, account: &Account) {
        self.with(account.forge, |record| {
            record.accounts.retain(|other| other != account);
            record.accounts.insert(0, account.clone());
            // One more, since none is a witness for itself.
            record.accounts.truncate(MOST_WITNESSES + 1);
        });
    }

    /// Notes that the forge has just given a calendar.
    pub fn answered(&self, forge: Forge) {
        self.with(forge, |record| record.has_lost_everybody = false);
    }

    /// Judges a 404 for `account`. It is in doubt if we `had_calendar`, or during an outage.
    pub async fn judge(
        &self,
        account: &Account,
        had_calendar: bool,
        forges: &Forges,
        requester: &Requester,
    ) -> Result<Verdict, FetchError> {
        let forge = account.forge;
        let (mut others, is_outage) =
            self.with(forge, |record| (record.accounts.clone(), record.has_lost_everybody));
        others.retain(|other| other != account);
        if is_outage {
            return Ok(Verdict::Outage);
        }
        if !had_calendar || others.is_empty() {
            return Ok(Verdict::Unconfirmed);
        }
        for other in others.iter().take(MOST_WITNESSES) {
            match forges.calendar(other, None, requester).await {
                Ok(_) => {
                    self.with(forge, |record| record.accounts.retain(|other| other != account));
                    return Ok(Verdict::Deleted);
                }
                Err(FetchError::NotFound) => {}
                Err(error) => return Err(error),
            }
        }
        self.with(forge, |record| record.has_lost_everybody = true);
        Ok(Verdict::Outage)
    }
}
