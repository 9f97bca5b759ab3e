-- Conditions on `p`, a publication or a collection's record. `?` stands for the filter's one value.

-- name: year
p.year between json_extract(?, '$[0]') and json_extract(?, '$[1]')

-- name: type
lower(p.type) in (select lower(value) from json_each(?))

-- name: genre
p.genre in (select lower(value) from json_each(?))

-- name: language_in_load_publications
lower(substr(p.language, 1, instr(p.language || '-', '-') - 1)) in (select value from json_each(?))

-- name: language_in_load_records
exists (
    select 1 from json_each(p.languages)
    where lower(substr(value, 1, instr(replace(value, '_', '-') || '-', '-') - 1)) in (select value from json_each(?))
)

-- name: person
p.n in (select a.n from enrich_people as e cross join enrich_authorships as a on a.person = e.number where e.id = ?)

-- name: institutions_named
select distinct ror from enrich_institution_spellings where folded(name) = ?

-- name: institutions_near
select name from enrich_institution_spellings where instr(folded(name), ?)
group by name order by sum(publications) desc, name limit 5

-- name: institution
p.n in (
    select m.n from json_each(?) as wanted cross join enrich_institution_spellings as s on s.ror = wanted.value
    cross join enrich_institution_members as m on m.spelling = s.number
)

-- name: numbers_of_issn
select ?1 union select listing_id from load_listing_ids where scope in (select scope from load_listing_ids where listing_id = ?1)

-- name: numbers_of_title
select listing_id from load_scopes cross join load_listing_ids using (scope) where kind = 'journal' and folded(title) = ?

-- name: journal_numbered
p.n in (
    select n from load_identifiers where value in (select value from json_each(?))
    union all
    select n from enrich_journal_members where journal_id in (
        select j.id from json_each(?) as issn cross join enrich_journal_keys as k on k.key = issn.value
        cross join enrich_journal_spellings as given on given.number = k.spelling
        cross join enrich_journals as j on j.id = given.journal_id where instr(j.issns, issn.value)
    )
)

-- name: journal_id
p.n in (select n from enrich_journal_members where journal_id in (select value from json_each(?)))

-- name: journal_named
-- A name that is some journal's own does not also bring in a journal whose articles give it by mistake.
p.n in (
    with named as (
        select s.number, s.journal_id, folded(j.name) is k.key as is_own
        from enrich_journal_keys as k cross join enrich_journal_spellings as s on s.number = k.spelling
        left join enrich_journals as j on j.id = s.journal_id where k.key = ?
    )
    select n from enrich_journal_members where spelling in (select number from named)
    union all
    select n from enrich_journal_members
    where journal_id in (select journal_id from named where is_own = (select max(is_own) from named))
)

-- name: orcid
p.n in (select n from load_contributors where orcid = ?)

-- name: contributor
exists (select 1 from load_contributors where n = p.n and is_named(family || ' ' || coalesce(given, ''), ?))

-- name: creator
(exists (select 1 from json_each(p.creators) where is_named(value, ?))
    or exists (select 1 from json_each(p.contributors) where is_named(value, ?)))

-- name: retracted
p.n in @retracted_numbers

-- name: in_scope
exists (select 1 from load_membership where n = p.n and scope is not null)

-- name: scope
-- A publication stands in one scope, though several may list it.
p.n in (
    select n from load_membership where scope = ?
    union all
    select i.n from load_listing_ids as u cross join load_listed as l using (listing_id)
    cross join load_identifiers as i on i.value = l.key where u.scope = ? and coalesce(l.year >= u.from_year, true)
)

-- name: identified_in_load_publications
-- An ISBN names the book, not the chapters that carry it too.
with wanted(key) as (select ?)
select p.n from wanted cross join load_identifiers as i on i.value = key cross join load_publications as p using (n)
where i.scheme != 'isbn' or p.type in @book_types
union select n from wanted cross join load_identifiers on value = substr(key, 6) where key glob 'pmid:*' and scheme = 'pmid'
union select n from wanted cross join load_publications on id = key
union select n from wanted cross join load_merges on subject = key cross join load_publications on id = canonical_id

-- name: identified_in_load_records
-- `?` is a JSON object with what was typed, and the schemes and values that it may stand for.
select i.m from json_each(?, '$.numbers') as wanted cross join load_record_identifiers as i
    on i.value = json_extract(wanted.value, '$[1]') and i.scheme = json_extract(wanted.value, '$[0]')
union select m from load_records where record_id = json_extract(?, '$.typed')

-- name: linked_in_load_publications
select n from load_publications where ? in (url, open_access_url)

-- name: linked_in_load_records
select m from load_records where url = ?

-- name: cites_unheld
select n from load_cites where target in (select value from json_each(?))

-- name: cites_described
select r.n from json_each(?) as wanted cross join enrich_cited_works as w on w.id = wanted.value
cross join enrich_references as r on r.block = w.block where r.cited_work = w.id and r.position > 0

-- name: cites
-- As in `enrich_counts`, to cite any version of a work is to cite the work, and its own versions do not count.
select citing from (
    with version as (
        select coalesce(other.n, held.value) as n, own.work_n from json_each(?) as held
        left join enrich_works as own on own.n = held.value left join enrich_works as other on other.work_id = own.work_id
    )
    select c.n as citing, work_n from version cross join load_identifiers as i on i.n = version.n
    cross join load_cites as c on c.target = i.value where c.n != i.n
    union all select citing, work_n from version cross join enrich_links on cited = version.n where is_matched
) as link where not exists (select 1 from enrich_works where n = citing and work_n = link.work_n)

-- name: versions
-- Ranks the selected versions of each work. The version of record is the first, by id, that is no preprint.
select w.work_id, s.n,
    row_number() over (partition by w.work_id order by (s.type in @preprint_types) is 1, s.id) as place
from ({selected}) as s cross join enrich_works as w on w.id = s.id

-- name: cited_by
p.n in (
    with held as (select value from json_each(?))
    select i.n from held cross join load_cites as c on c.n = held.value
    cross join load_identifiers as i on i.value = c.target where c.n != i.n
    union all select cited from held cross join enrich_links on citing = held.value where is_matched
)

-- name: collections
select listing_id from load_collections where name = ?1 or substr(name, 1, length(?1) + 1) = ?1 || '/'

-- name: collection
p.listing_id in (select value from json_each(?))
