#include "app/text_table.h"

#include "engine/base/text.h"

#include <algorithm>

namespace isofield {

std::string aligned(const TextTable& table) {
    std::vector<std::size_t> widths(table.at(0).size());
    for (const auto& row : table)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    std::string text;
    for (auto row : table) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            std::string& cell = row[column];
            if (cell.empty())
                cell = "-";
            cell.insert(column == 0 ? cell.size() : 0, widths[column] - cell.size(), ' ');
        }
        text += join(row, "  ") + "\n";
    }
    return text;
}

std::string commaSeparated(const TextTable& table) {
    std::string text;
    for (const auto& row : table)
        text += join(row, ",") + "\n";
    return text;
}

} // namespace isofield
