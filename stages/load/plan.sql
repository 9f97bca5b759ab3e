-- name: schema
create table merges (subject text primary key, home text not null) without rowid;
create table homes (home text primary key) without rowid;
create table readings (source text, key text, encoded blob, unique (key, source));
create temp view records as select
    coalesce(merges.home, a.subject, a.key) as home, a.source, a.key, a.fetched, a.pack, a.frame, a.line,
    a.stamp, a.subject
from ledger.answers as a left join merges on merges.subject = coalesce(a.subject, a.key)
where a.is_current and a.entity = 'work';

-- name: choose_all
create table chosen as select *, source = 'crossref' and key = home as is_lead from records
order by pack, frame, line;

-- name: note_changed
-- Every version's subject, since a record that gains a DOI leaves the publication it was.
with changed as (
    select coalesce(version.subject, version.key) as subject
    from ledger.answers as new cross join ledger.answers as version using (key, source)
    where new.seq > :answers_seen and new.entity = 'work'
    union select value from json_each(:also)
)
insert or ignore into homes
select subject from changed union select home from changed join merges using (subject);

-- name: choose_changed
create temp table subjects as
select home as subject from homes union select subject from merges where home in homes;
create table chosen as select *, source = 'crossref' and key = home as is_lead from (
    select * from records where key in subjects and subject is null
    union all
    select * from records where subject in subjects
) where home in homes order by pack, frame, line;

-- name: index_partners
create index partners_by_home on chosen (home) where not is_lead;

-- name: partners
select source, key, fetched, pack, frame, line from chosen where not is_lead order by rowid

-- name: leads
select source, key, fetched, pack, frame, line from chosen where is_lead order by rowid

-- name: leaderless
select home from chosen where not is_lead except select home from chosen where is_lead

-- name: partners_of
select home, encoded, exists (select 1 from ledger.live_aliases as a where a.key = c.key and a.source = c.source)
from chosen as c cross join readings using (key, source)
where home in (select value from json_each(?)) and not is_lead
order by stamp desc, key
