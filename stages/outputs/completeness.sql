-- name: short_scopes
select scope, title, sum(missing) from coverage
where status = 'incomplete' and missing and scope in (select scope from load_scopes) group by scope

-- name: short_collections
select scope, held, listed, missing from enrich_collection_coverage where status = 'incomplete' and missing

-- name: lacking_records
select record_id, coalesce(json_extract(notes, '$[0]'), 'not received')
from load_collections as c cross join load_records as r using (unit)
where c.name = ? and c.in_scope and r.status in ('missing', 'rejected') order by r.status desc, record_id limit 3
