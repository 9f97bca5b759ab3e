-- What the view `collection_works` says of one work, whose ids are in :ids. The view reads every record first.

-- name: records
select c.name as collection, r.record_id, r.title, r.status, r.url, r.availability, r.copies_owned, r.copies_available,
    min(found.evidence) as evidence
from (
    select own.m, 'an identifier' as evidence
    from json_each(:ids) as wanted cross join load_publications as p on p.id = wanted.value
    cross join load_identifiers as i on i.n = p.n
    cross join load_record_identifiers as own on own.value = i.value and own.scheme = i.scheme
    where i.scheme = 'doi' or (i.scheme = 'isbn' and p.type in @book_types)
    union all
    select distinct h.m, h.evidence from json_each(:ids) as wanted cross join load_publications as p on p.id = wanted.value
    cross join enrich_references as b on b.n = p.n and b.position = 0
    cross join enrich_holdings as h on h.block = b.block and h.book = p.id
    union all
    select h.m, h.evidence from json_each(:ids) as wanted cross join enrich_cited_works as g on g.id = wanted.value
    cross join enrich_holdings as h on h.block = g.block and h.book = g.id
    union all
    select own.m, 'an identifier' from json_each(:ids) as wanted
    cross join load_record_identifiers as own on own.value = wanted.value and own.scheme = 'doi'
) as found cross join load_records as r using (m) cross join load_collections as c using (listing_id)
where r.status in ('present', 'gone') group by r.m order by r.status desc, c.name, r.record_id
