-- name: publications
select n, id, doi, type, title, names, date, container_title, volume, issue, coalesce(pages, article_number), edition,
    exists (
        select 1 from load_relations as r
        where r.n = p.n and r.type glob 'updates:*' and r.type not glob 'updates:new_*' and r.target != p.id
    )
from load_publications as p where n in (select value from json_each(:numbers))

-- name: stale_findings
-- The two of a pair are in one section, so the first shows whether that section is left alone.
block in redone_enrich_duplicates and not exists (
    select 1 from load_publications as p cross join enrich_compared as c using (n)
    where p.id = enrich_duplicates.id and c.block = enrich_duplicates.block
        and not exists (select 1 from stale_ranges where block = c.block and c.subkey between first and last)
)
