-- name: totals
select (select count(*) from load_publications) as works, (select max(n) from load_publications) as last_number,
    (select count(*) from enrich_journals) as journals,
    (select count(*) from enrich_people) - (select count(*) from enrich_people where publications is null or publications = 0) as people,
    (select count(distinct ror) from enrich_institution_spellings) as institutions

-- name: most_cited
select n from enrich_counts as c cross join load_publications as p using (n)
where not exists (select 1 from enrich_works where n = c.n and work_n != c.n) order by c.cited_by desc, p.id limit 6

-- name: journals
select id, coalesce(name, id) as name, publications from enrich_journals order by publications desc, id limit 8

-- name: people
select id, coalesce(name, id) as name, publications from people order by publications desc, id limit 8

-- name: collections
select name, (select count(*) from load_records where status = 'present' and listing_id = c.listing_id) as records
from load_collections as c order by name
