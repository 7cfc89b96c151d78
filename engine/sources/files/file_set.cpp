#include "engine/sources/files/file_set.h"

#include "engine/base/text.h"
#include "engine/io/store/recording.h"
#include "engine/sources/sources.h"

#include <array>

namespace isofield {

FileSet::FileSet(const std::vector<std::string>& sources, ReadOptions options, const Workers& workers,
                 NoticeSink notice)
    : m_options{std::move(options)}, m_workers{workers}, m_notice{std::move(notice)},
      m_paths{filesIn(sources, m_options, m_notice)} {
    if (!m_options.stations.empty())
        m_stations = std::make_shared<const StationList>(m_options, m_notice);
}

void FileSet::layOut(const TableHead& head, Layout& layout, std::vector<std::exception_ptr>* problems) {
    const bool first = m_firstName.empty();
    const auto tell = [&](const Notice& notice) {
        if (first || notice.level == Notice::Level::Warning)
            m_notice(notice);
    };
    guessLayout(head, m_options, m_stations.get(), tell, layout, problems);
    if (TimeColumns& time = layout.time; !time.style.order && time.evidence.matters()) {
        time.style.order = time.evidence.proven() ? *time.evidence.proven() : proveDateOrder(head, layout);
        tell({Notice::Level::Note,
              head.name + ": its dates prove --date-order " + dateOrderNames[int(*time.style.order)]});
    }
    if (problems && !problems->empty())
        return;
    if (layout.time.columns.empty() && m_options.time.empty() && first)
        tell({Notice::Level::Warning, head.name +
                                          ": no column is recognised as the time, so all rows are one snapshot; "
                                          "give --time COLUMN, or --time none if that is right"});
    checkAgainstEarlier(head, layout);
}

void FileSet::checkAgainstEarlier(const TableHead& head, const Layout& layout) {
    const bool hasTimes = !layout.time.columns.empty();
    if (m_firstName.empty()) {
        m_firstName = head.name;
        m_firstHasTimes = hasTimes;
    }
    if (hasTimes != m_firstHasTimes)
        throw IoError{hasTimes ? m_firstName : head.name,
                      "the file has no times, and " + (hasTimes ? head.name : m_firstName) + " has",
                      "if it lists the stations, give it to --stations; otherwise leave it out"};
    if (!m_options.value.empty() || m_options.quantity == "none" || layout.quantity().empty())
        return;
    const std::string place = inQuotes(layout.asOptions().at("value")) + " in " + head.name;
    if (m_quantity.empty()) {
        m_quantity = layout.quantity();
        m_quantityPlace = place;
    }
    if (layout.quantity() != m_quantity)
        throw IoError{"",
                      "the values would be " + m_quantityPlace + " and " + place,
                      "give only the files of one quantity or, if these are one, --quantity none",
                      {{"Read all as one quantity", {{"quantity", "none"}}}}};
}

DateOrder FileSet::proveDateOrder(const TableHead& head, const Layout& layout) {
    if (m_sharedOrder)
        return *m_sharedOrder;
    OrderEvidence evidence = layout.time.evidence;
    // The file's own rows come first.
    gatherDates(head.name, evidence);
    if (const auto own = evidence.proven())
        return *own;
    for (const std::string& path : m_paths)
        if (path != head.name)
            gatherDates(path, evidence);
    m_sharedOrder = evidence.proven();
    if (m_sharedOrder)
        return *m_sharedOrder;
    std::vector<std::string> choices;
    std::vector<Choice> buttons;
    for (const DateOrder order : evidence.candidates()) {
        choices.push_back(std::string{"--date-order "} + dateOrderNames[int(order)]);
        buttons.push_back({std::array{"Day first", "Month first", "Year first"}.at(std::size_t(order)),
                           {{"date-order", dateOrderNames[int(order)]}}});
    }
    throw IoError{head.name,
                  "the dates do not settle whether " + inQuotes(evidence.example()) +
                      " has its day, month or year first",
                  "give " + join(choices, " or "), buttons};
}

void FileSet::gatherDates(const std::string& path, OrderEvidence& evidence) const {
    if (!isPlainFile(path) || isRecording(path))
        return;
    const auto table = openTable(path, m_options);
    Layout layout;
    std::vector<std::exception_ptr> ignored;
    guessLayout(
        table->head(), m_options, m_stations.get(), [](const Notice&) {}, layout, &ignored);
    std::string buffer;
    std::size_t rows = 0;
    forEachRecord(*table, [&](const Record& record) {
        if (record.fields.size() >= layout.fewestFields && record.flaw.empty() && !layout.time.columns.empty())
            evidence.add(layout.time.textOf(record.fields, buffer));
        if (++rows % 16'384 != 0)
            return true;
        m_workers.throwIfStopped();
        return !evidence.proven();
    });
}

} // namespace isofield
