#pragma once

#include <QScrollArea>
#include <vector>

class QGridLayout;
class QLabel;

namespace isofield {

class Session;
struct SourceStatus;

/// A row for each live source, with its state, its counts and the latest reasons for leaving rows out.
class SourcesPanel final : public QScrollArea {
public:
    explicit SourcesPanel(const Session& session);

private:
    struct Row {
        std::vector<QLabel*> cells;
        QLabel* reasons;
    };

    void refresh();
    void addRow();
    void describe(const SourceStatus& source, const Row& row);

    const Session& m_session;
    QGridLayout* m_grid;
    QLabel* m_recording;
    std::vector<Row> m_rows;
};

} // namespace isofield
