#pragma once

#include <QWidget>

namespace isofield {

class ScaleBar final : public QWidget {
public:
    explicit ScaleBar(QWidget* parent);

    /// Picks a round length that fits.
    void setMetresPerPixel(double metresPerPixel);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double m_pixels = 0;
};

} // namespace isofield
