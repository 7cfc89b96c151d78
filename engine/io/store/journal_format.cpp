#include "engine/io/store/journal_format.h"

namespace isofield {
namespace {

// In format 1, a station that an alert waited for had no position or value. One without an id was named "lon,lat", and
// a unit separator stood before the label of any field but the first.
constexpr const char* journalMigrations[] = {R"(
ALTER TABLE alerts ADD COLUMN merged_into INTEGER;
ALTER TABLE alerts ADD COLUMN quantity TEXT;
ALTER TABLE alerts ADD COLUMN threshold BLOB;
ALTER TABLE alerts ADD COLUMN level TEXT;
ALTER TABLE alerts ADD COLUMN since INTEGER;
ALTER TABLE alerts ADD COLUMN sensor TEXT;
ALTER TABLE alerts ADD COLUMN place TEXT;
ALTER TABLE alerts ADD COLUMN doubt TEXT;
ALTER TABLE alerts ADD COLUMN settling INTEGER;
ALTER TABLE alerts ADD COLUMN past INTEGER;
ALTER TABLE alerts ADD COLUMN text TEXT;
ALTER TABLE alerts ADD COLUMN outline BLOB;
ALTER TABLE alerts ADD COLUMN handled_by TEXT;
ALTER TABLE alerts ADD COLUMN note TEXT;
ALTER TABLE alerts ADD COLUMN origin TEXT;
ALTER TABLE alerts ADD COLUMN label_sets TEXT;
ALTER TABLE alerts ADD COLUMN message_id TEXT;
ALTER TABLE alerts ADD COLUMN message_sender TEXT;
ALTER TABLE alerts ADD COLUMN message_sent INTEGER;
UPDATE alerts SET since = raised, (message_id, message_sender, message_sent) =
    (SELECT token || '-' || number, 'isofield', written FROM entries, journal
     WHERE alert = alerts.id AND what IN ('raised', 'no-data') ORDER BY number DESC LIMIT 1);

ALTER TABLE entries ADD COLUMN text TEXT;
ALTER TABLE entries ADD COLUMN name TEXT;
ALTER TABLE entries ADD COLUMN note TEXT;
ALTER TABLE orders ADD COLUMN name TEXT;
ALTER TABLE orders ADD COLUMN note TEXT;
ALTER TABLE orders ADD COLUMN shelve_for INTEGER;
ALTER TABLE outbox ADD COLUMN id TEXT;
ALTER TABLE outbox ADD COLUMN refusal TEXT;
UPDATE outbox SET id = (SELECT token FROM journal) || '-' || number;
DROP TABLE journal;

ALTER TABLE rules ADD COLUMN raising BLOB;
ALTER TABLE rules ADD COLUMN plane TEXT DEFAULT 'EPSG:4326';
ALTER TABLE cases ADD COLUMN until INTEGER;
ALTER TABLE cases ADD COLUMN told_peak REAL;
ALTER TABLE cases ADD COLUMN told_area REAL;
ALTER TABLE cases ADD COLUMN area REAL;
ALTER TABLE cases ADD COLUMN level REAL;
ALTER TABLE cases ADD COLUMN swings INTEGER;
ALTER TABLE cases ADD COLUMN lower_since INTEGER;
ALTER TABLE cases ADD COLUMN clear_since INTEGER;
ALTER TABLE cases ADD COLUMN previewed INTEGER;
ALTER TABLE cases RENAME TO incidents;
CREATE TABLE relapses (rule TEXT, sensor TEXT, until INTEGER);
CREATE TABLE exceedances (rule TEXT, place INTEGER, sensor TEXT, field TEXT, mobility TEXT, x REAL, y REAL, time INTEGER,
                          value REAL, indirect INTEGER, doubtful INTEGER, provisional INTEGER, relapsed INTEGER, ends INTEGER);
INSERT INTO exceedances (rule, place, sensor, field, mobility, time, indirect)
    SELECT rule, place, substr(station, 1, instr(station || char(31), char(31)) - 1),
           substr(station, instr(station || char(31), char(31)) + 1), 'fixed', time, 1 FROM owed;
UPDATE exceedances SET x = CAST(sensor AS REAL), y = CAST(substr(sensor, instr(sensor, ',') + 1) AS REAL), sensor = ''
    WHERE sensor GLOB '*[0-9],*[0-9]' AND sensor NOT GLOB '*[^0-9.,e-]*';
DROP TABLE owed;
)"};

} // namespace

const FileFormat journalFormat{"alert journal", 0x4953'4F4A, R"(
CREATE TABLE journal (token TEXT NOT NULL);
INSERT INTO journal VALUES (lower(hex(randomblob(8))));
CREATE TABLE alerts (id INTEGER PRIMARY KEY, rule TEXT, zone TEXT, severity TEXT, state TEXT, time INTEGER, raised INTEGER,
                     reason TEXT, exercise INTEGER, acknowledged INTEGER, shelved_until INTEGER, unit TEXT, extent BLOB);
CREATE TABLE entries (number INTEGER PRIMARY KEY, alert INTEGER, what TEXT, time INTEGER, written INTEGER, reason TEXT);
CREATE INDEX entries_by_alert ON entries (alert);
CREATE TABLE outbox (target TEXT, number INTEGER, body TEXT, PRIMARY KEY (target, number));
CREATE TABLE rules (rule TEXT PRIMARY KEY, seen_until INTEGER, crs TEXT, grid BLOB, holding BLOB);
CREATE TABLE cases (rule TEXT, place INTEGER, alert INTEGER, zone TEXT, state TEXT, since INTEGER, passed BLOB, footprint BLOB,
                    beyond BLOB, PRIMARY KEY (rule, place));
CREATE TABLE owed (rule TEXT, place INTEGER, station TEXT, time INTEGER);
CREATE TABLE orders (alert INTEGER, what TEXT);
)",
                               journalMigrations};

} // namespace isofield
