#pragma once

#include "ui/models/wording.h"

#include <QComboBox>

namespace isofield {

/// A drop-down list of the algorithms, whose indices are the values of `Algorithm`.
[[nodiscard]] inline QComboBox* algorithmList() {
    auto* list = new QComboBox;
    for (std::size_t i = 0; i < algorithmNames.size(); ++i)
        list->addItem(showAlgorithm(Algorithm(i)));
    return list;
}

} // namespace isofield
