-- Everything here is a temporary table, which SQLite keeps on disk. A held work is known by its `work_n`, and any
-- other by its id. Every order ends in a public id, since `n` changes in a rebuild.

-- name: start
create temp table chosen (n integer primary key, work integer not null);
-- Two nodes are linked once for each thing that they share.
create temp table members (node, shared);
create temp table candidates (node, id text, size integer);
create temp table links (source integer, target integer, weight integer, primary key (source, target)) without rowid;
create temp table left_out (reason text, size integer)

-- name: choose
insert into chosen values (?1, coalesce((select work_n from enrich_works where n = ?1), ?1))

-- name: references
-- Some publishers deposit a book's whole bibliography with the book and with each chapter. It counts once.
create temp table repeats as select n from (
    select n, row_number() over (partition by short_refs order by type in @part_types, id) as place
    from chosen cross join load_publications using (n) cross join load_details using (n)
    where type in @book_and_part_types and json_array_length(@refs) >= 20
) where place > 1;
insert into left_out select 'repeats', count(*) from repeats;
delete from chosen where n in repeats;
create temp table cites as
select distinct work, cited from (
    select work, coalesce((select work_n from enrich_works where n = l.cited), l.cited) as cited
    from chosen cross join enrich_links as l on l.citing = chosen.n cross join load_publications as p on p.n = l.cited
    union all
    select work, target from chosen cross join load_cites as c using (n)
    where +c.scheme = @cited_doi and not exists (select 1 from load_identifiers where value = c.target)
    union all
    select work, min(cited_work) from chosen cross join enrich_references as r using (n)
    where r.position > 0 group by chosen.n, r.position having max(r.cited) is null
) where cited != work order by 1, 2;
create index temp.cites_by_work on cites (work);
-- Beside a reference list, the index's ids would name the same works a second time.
create temp table bare_cites as
select distinct work, target as cited from chosen cross join load_cites as c using (n)
where +c.scheme = @cited_openalex and not exists (select 1 from load_identifiers where value = c.target)
    and work not in (select work from cites where typeof(cited) = 'text')

-- name: coauthorship
-- One version gives the authors, or a name spelt in two ways would be its own co-author.
insert into members
select distinct e.id, v.n from (
    select n, row_number() over (partition by work order by type in @preprint_types is 1, id) as place
    from chosen cross join load_publications using (n)
) as v cross join enrich_authorships as a on a.n = v.n cross join enrich_people as e on e.number = a.person
where place = 1 and @role_of_a = 'author'

-- name: cocitation
insert into members select cited, work from cites;
insert into left_out select 'bare', count(*) from bare_cites

-- name: coupling
insert into members select work, cited from cites union all select work, cited from bare_cites

-- name: drop_large_groups
create temp table large as select shared from members group by shared having count(*) > :max_group;
insert into left_out select 'groups', count(*) from large;
delete from members where shared in large;
drop table large

-- name: count_members
insert into candidates
select node, coalesce((select id from load_publications where n = node and typeof(node) = 'integer'), node), size from (
    select node, count(*) as size from members
    where shared in (select shared from members group by shared having count(*) > 1) group by node
)

-- name: keep_largest
create temp table kept (number integer primary key, node unique, id text, size integer);
insert into kept (node, id, size) select * from candidates order by size desc, id limit :max_nodes;
insert into left_out select 'nodes', max(0, count(*) - :max_nodes) from candidates

-- name: drop_groups_that_fill_the_places
create temp table large as
select shared from members cross join kept using (node) group by shared having count(*) > :max_group;
insert into left_out select 'groups', count(*) from large;
delete from members where shared in large;
drop table large

-- name: forget_ranking
drop table kept;
delete from candidates;
delete from left_out where reason = 'nodes'

-- name: number_members
create temp table numbered as select number as node, shared from members cross join kept using (node);
drop table members;
alter table numbered rename to members;
create index temp.members_by_shared on members (shared, node);
create index temp.members_by_node on members (node, shared)

-- name: link_node
-- A node at a time, so that no sort holds all the pairs.
insert into links
select ?1, b.node, count(*) from members as a cross join members as b on b.shared = a.shared and b.node > ?1
where a.node = ?1 group by b.node

-- name: journals
create temp table journal_of (work integer primary key, journal text);
insert into journal_of
select coalesce(w.work_n, m.n), min(journal_id) from (
    select work from chosen union select cited from cites where typeof(cited) = 'integer'
) as own left join enrich_works as w on w.work_id = (select id from load_publications where n = own.work)
cross join enrich_journal_members as m on m.n = coalesce(w.n, own.work)
where journal_id is not null group by 1;
create temp table flows as
select a.journal as citing, b.journal as cited, count(*) as weight
from cites cross join journal_of as a using (work) cross join journal_of as b on b.work = cites.cited
where typeof(cites.cited) = 'integer' group by 1, 2;
create index temp.flows_by_journals on flows (citing, cited);
insert into left_out select 'no_journal', count(*) - (select coalesce(sum(weight), 0) from flows)
from (select 1 from cites union all select 1 from bare_cites);
insert into candidates
select journal, journal, sum(weight) from (
    select citing as journal, weight from flows where citing != cited
    union all select cited, weight from flows where citing != cited
) group by journal

-- name: link_journals
insert into links
select a.number, b.number, weight from flows cross join kept as a on a.node = citing cross join kept as b on b.node = cited
where citing != cited

-- name: drop_weak_links
insert into left_out select 'links', count(*) from links where weight < :min_weight;
delete from links where weight < :min_weight;
create temp table lone as select number from kept except select source from links except select target from links;
insert into left_out select 'lone', count(*) from lone;
delete from kept where number in lone

-- name: left_out
select reason, sum(size) from left_out group by reason having sum(size) order by min(rowid)

-- name: edges
select a.id, b.id, weight from links cross join kept as a on a.number = source cross join kept as b on b.number = target
order by source, target

-- name: people
select k.id, (select name from people where id = k.id) as label, (select orcid from people where id = k.id) as orcid,
    size as works
from kept as k order by number

-- name: journal_nodes
select k.id, j.name as label, j.issns, size as citations,
    coalesce((select weight from flows where citing = k.id and cited = k.id), 0) as self_citations
from kept as k left join enrich_journals as j using (id) order by number

-- name: describe_works
create temp table described (node primary key, author text, year integer, title text, doi text, is_held integer);
insert into described
select node, coalesce(
    (select family from load_contributors where n = p.n order by role != 'author', role, position), p.names
), p.year, p.title, p.doi, 1
from kept as k cross join load_publications as p on p.n = coalesce((
    select n from enrich_works as w cross join load_publications as v using (n) where w.work_id = k.id
    order by v.type in @preprint_types is 1, v.id
), k.node)
where typeof(node) = 'integer';
insert into described
select node, author, year, title, null, 0 from kept cross join enrich_cited_works using (id) where typeof(node) = 'text'

-- name: undescribed
select id from kept where node not in (select node from described)

-- name: describe_doi
insert into described values (?1, ?2, nullif(cast(?3 as integer), 0), ?4, ?1, 0)

-- name: works
select id, author, year, title, doi, is_held, size from kept cross join described using (node) order by number
