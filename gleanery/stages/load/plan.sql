-- name: schema
create table merges (subject text primary key, canonical_id text not null) without rowid;
create table canonical_ids (canonical_id text primary key) without rowid;
create table deferred (canonical_id text primary key) without rowid;
create table entries (canonical_id text, id text, encoded blob);
create index entries_by_canonical_id on entries (canonical_id);
create table readings (source text, key text, encoded blob, unique (key, source));
create temp view records as select
    coalesce(merges.canonical_id, a.subject, a.key) as canonical_id, a.source, a.key, a.sequence, a.pack, a.frame, a.line,
    a.modified, a.subject
from ledger.answers as a left join merges on merges.subject = coalesce(a.subject, a.key)
where a.is_current and a.entity = 'work';

-- name: choose_all
create table chosen as select *, source = :agency and key = canonical_id as is_lead from records
order by pack, frame, line;

-- name: note_changed
with recursive changed_keys (key) as (
    select key from ledger.answers where seq > :answers_seen
    union select key from ledger.losses where seq > :losses_seen
    union select key from ledger.aliases where seq > :aliases_seen
    -- A work or an author that arrives changes the editions that name it, under an old key too.
    union select a.key from changed_keys as c cross join ledger.aliases as a on a.alias_target = c.key where @is_catalogue_key(c.key)
    union select a.key from changed_keys as c cross join ledger.tags on tag = c.key
        cross join ledger.answers as a using (seq) where @is_catalogue_key(c.key) and a.is_current
), changed as (
    -- Every version's subject counts, since a record that gains a DOI leaves its former publication.
    select coalesce(a.subject, a.key) as subject from changed_keys cross join ledger.answers as a using (key)
    where a.entity = 'work'
    union select coalesce(subject, key) from ledger.losses where seq > :losses_seen
    union select value from json_each(:also)
)
insert or ignore into canonical_ids
select subject from changed union select canonical_id from changed join merges using (subject);

-- name: choose_changed
insert or ignore into canonical_ids select canonical_id from entries where id in canonical_ids;
delete from entries where canonical_id not in canonical_ids;
create temp table subjects as
select canonical_id as subject from canonical_ids union select subject from merges where canonical_id in canonical_ids;
create table chosen as select *, source = :agency and key = canonical_id as is_lead from (
    select * from records where key in subjects and subject is null
    union all
    select * from records where subject in subjects
) where canonical_id in canonical_ids order by pack, frame, line;

-- name: index_partners
create index partners_by_canonical_id on chosen (canonical_id) where not is_lead;
create table needs as
with recursive named (canonical_id, edition, key, alias_target) as (
    select canonical_id, key, key, key from chosen where not is_lead and source = :catalogue
    union
    select n.canonical_id, n.edition, t.tag, t.tag
    from named as n cross join ledger.answers as a on a.key = n.alias_target and a.source = :catalogue and a.is_current
    cross join ledger.tags as t using (seq) where @is_catalogue_key(t.tag)
        and (n.key = n.edition or not exists (select 1 from ledger.live_aliases where key = n.alias_target))
    union
    -- A survivor may be merged in its turn.
    select n.canonical_id, n.edition, n.key, l.alias_target
    from named as n cross join ledger.live_aliases as l on l.key = n.alias_target where n.key != n.edition
)
select named.canonical_id, edition, named.key as named, alias_target as survivor, a.source, a.key, a.sequence, a.pack, a.frame, a.line
from named left join ledger.answers as a on a.key = alias_target and a.source = :catalogue and a.is_current
where named.key != edition and not exists (select 1 from ledger.live_aliases where key = named.alias_target);
create index needs_by_edition on needs (edition);
create table related (key text primary key, body blob not null);

-- name: defer_archived
insert into deferred select canonical_id from chosen where pack is not null union select canonical_id from needs where pack is not null;
delete from chosen where canonical_id in deferred;
delete from needs where canonical_id in deferred;
delete from entries where canonical_id in deferred;
delete from canonical_ids where canonical_id in deferred;

-- name: note_entries
-- An entry that stood apart from the publication which it claims has rows under its own id.
insert or ignore into canonical_ids select id from entries;

-- name: related
select distinct source, key, sequence, pack, frame, line from needs where key is not null order by pack, frame, line

-- name: related_to
select edition, named, body from needs cross join related using (key) where edition in (select value from json_each(?))

-- name: lacking
select distinct canonical_id, survivor from needs where key is null

-- name: partners
select source, key, sequence, pack, frame, line from chosen where not is_lead order by rowid

-- name: has_many_partners
select avg(is_lead) < 0.75 from chosen

-- name: leads
select source, key, sequence, pack, frame, line from chosen where is_lead order by rowid

-- name: leaderless
select canonical_id from chosen where not is_lead union select canonical_id from entries
except select canonical_id from chosen where is_lead

-- name: entries_of
-- The fullest entry leads, wherever it stands in its file.
select canonical_id, encoded from entries where canonical_id in (select value from json_each(?))
order by length(encoded) desc, encoded

-- name: partners_of
select canonical_id, encoded, (select alias_target from ledger.live_aliases as a where a.key = c.key and a.source = c.source)
from chosen as c cross join readings using (key, source)
where canonical_id in (select value from json_each(?)) and not is_lead
order by modified desc, key
