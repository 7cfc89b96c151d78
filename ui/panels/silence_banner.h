#pragma once

#include <QLabel>

namespace isofield {

class Session;

/// A banner that says since when a live feed has been silent. It stays until readings return, and cannot be dismissed.
class SilenceBanner final : public QLabel {
public:
    explicit SilenceBanner(const Session& session);
};

} // namespace isofield
