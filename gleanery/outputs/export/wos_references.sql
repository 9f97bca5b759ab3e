-- name: start
create table lines (key text primary key, parts integer, line text) without rowid

-- name: describe
insert into lines values (?, ?, ?)
on conflict do update set parts = excluded.parts, line = excluded.line where excluded.parts > parts

-- name: parts
select parts from lines where key = ?

-- name: line
select line from lines where key = ?

-- name: list
select @refs from load_details where n = ?

-- name: held
-- A book without authors is cited by its first editor.
select p.type, p.title, coalesce(j.name, p.container_title), p.year, p.volume, p.pages, p.doi, c.family, c.given
from load_publications as p
left join enrich_journal_members as m on m.n = p.n left join enrich_journals as j on j.id = m.journal_id
left join load_contributors as c on c.n = p.n and c.position = 1
    and (c.role = 'author' or (c.role = 'editor' and p.type in @book_types))
where p.n = ? order by c.role limit 1

-- name: cited
-- A work's versions are one cited work, and a work does not cite itself.
select coalesce(w.work_n, l.cited), w.work_id from enrich_links as l left join enrich_works as w on w.n = l.cited
where l.citing = ?1 and coalesce(w.work_n, l.cited) != coalesce((select work_n from enrich_works where n = ?1), ?1)

-- name: groups
select r.position, g.id, g.author, g.year, g.title, g.kind
from enrich_references as r cross join enrich_cited_works as g on g.id = r.cited_work
where r.n = ? and r.position > 0
    and not exists (select 1 from enrich_references where n = r.n and position = r.position and cited is not null)
order by r.position, g.id

-- name: held_targets
select target from load_cites as c where n = ? and exists (select 1 from load_identifiers where value = c.target)

-- name: unheld
select target, scheme = @cited_doi from load_cites as c
where n = ? and is_preferred and scheme in (@cited_doi, @cited_openalex)
    and not exists (select 1 from load_identifiers where value = c.target)
