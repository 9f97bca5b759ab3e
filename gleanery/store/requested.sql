-- name: held
select value from json_each(?) as asked
where exists (select 1 from enrich_coverage where scope = asked.value and held)
    or exists (select 1 from enrich_collection_coverage where scope = asked.value and held)
    or exists (select 1 from load_identifiers where value = asked.value and scheme in ('doi', 'pmid', 'isbn', 'entry'))
    -- A first harvest that was cut short may have listed a journal's works, or have them from elsewhere.
    or value in (
        select scope from load_listing_ids as u
        where exists (select 1 from load_listed where listing_id = u.listing_id and source != '*')
            or exists (select 1 from load_identifiers as i where i.value = u.listing_id)
    )
order by value
