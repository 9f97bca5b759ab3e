-- These read the storage tables: the public views would compute columns that no figure needs.

-- name: breakdown
-- The limit keeps the inner query apart, or every abstract would be read and sorted.
select year, sources, count(*) as publications, sum(has_abstract) as with_abstract
from (select year, sources, typeof(abstract) != 'null' as has_abstract from load_publications limit -1)
group by year, sources

-- name: isbns
select count(*) as whole, coalesce(sum(
    exists (select 1 from load_identifiers where n = p.n and scheme = 'isbn') or exists (
        select 1 from enrich_containers as c cross join load_identifiers as i on i.n = c.book and i.scheme = 'isbn'
        where c.n = p.n
    )
), 0) as part
from load_publications as p
where type in @book_and_part_types and +type != 'other'

-- name: citations
-- As `citations` counts them. Held identifiers are far fewer than references, so they lead the join.
select (select count(*) from enrich_links where not is_matched) as resolved,
    (select count(*) from load_cites where is_preferred) - (
        select count(*) from (
            select distinct value from load_identifiers indexed by load_identifiers_by_value where scheme in @cited_schemes
        ) cross join load_cites on target = value and is_preferred = 1
    ) as unresolved

-- name: references
select (select count(*) from load_cites where is_preferred) as stated, count(cited) as matched, count(cited_work) as grouped,
    (select count(*) from enrich_cited_works) as cited_works
from enrich_references

-- name: wanted
select target, votes from enrich_wanted order by votes desc, target limit 10

-- name: retracted
select id, doi, title, year, coalesce((select cited_by from enrich_counts where n = p.n), 0) as cited_by,
    count(*) over () as total
from load_publications as p
where n in @retracted_numbers
order by cited_by desc, id limit 10

-- name: runs
select command, started, exit_status, round((julianday(ended) - julianday(started)) * 86400) as seconds
from runs order by id desc limit 10

-- name: spend
select day, sum(credits) as credits from spend group by day having sum(credits) order by day desc limit 7
