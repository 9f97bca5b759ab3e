-- name: held
select substr(names, 1, instr(names || ';', ';') - 1) as author, year, title, doi, is_retracted,
    case when type in @book_types then 'book' when type in ('journal-article', 'proceedings-article') then 'article' else 'other' end
        as kind
from load_publications where id = ?

-- name: retractions
-- The notices that the work's own record names, and the held notices that name the work.
select target, max(date) from (
    select r.target, r.date from load_publications as p cross join load_relations as r using (n)
    where p.id = ?1 and replace(r.type, 'updated-by:', 'updates:') in @retracting_relations and r.type glob 'updated-by:*'
    union all
    select notice.id, r.date from load_relations as r cross join load_publications as notice using (n)
    where r.target = ?1 and r.type in @retracting_relations
) group by target

-- name: grouped
select author, year, title, kind from enrich_cited_works where id = ?

-- name: references_to_group
select json_extract(@refs, '$[' || (r.position - 1) || ']')
from enrich_cited_works as g cross join enrich_references as r on r.block = g.block and r.cited_work = g.id
cross join load_details as d on d.n = r.n
where g.id = ? and r.position > 0 limit ?
