#pragma once

#include <QLabel>

namespace isofield {

class Session;

/// Says since when a live feed has been silent, for as long as it is. It cannot be dismissed.
class SilenceBanner final : public QLabel {
public:
    explicit SilenceBanner(const Session& session);
};

} // namespace isofield
