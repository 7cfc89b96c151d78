#pragma once

#include "engine/model/frame.h"
#include "engine/model/scene.h"

#include <QString>

// Figures as the window shows them to people.
namespace isofield {

/// Three significant digits, or all of a whole part: "0.0512", "55.4", "1,847".
[[nodiscard]] QString showNumber(double number);
[[nodiscard]] QString showCount(std::size_t count, const char* noun);
/// A cell's value with as many digits as it takes to see which side of a threshold it is on.
[[nodiscard]] QString showValue(float value, const Condition& condition, const std::string& unit);
/// The same for any cell of a frame: a value, a class or "no data".
[[nodiscard]] QString showCell(float value, const Frame& frame);
/// The value of one of a frame's readings.
[[nodiscard]] QString showReading(float value, const Frame& frame, bool unitToo = true);
/// A column's name without its unit; empty if that is just "value".
[[nodiscard]] QString showMeasurand(const std::string& name, const std::string& unit);
/// What a frame's cells are of: "pm25, µg/m³".
[[nodiscard]] QString showQuantity(const Frame& frame);
/// "centre: 1.23 µSv/h".
[[nodiscard]] QString showAnswer(const NamedAnswer& answer);
/// "above 55.4 µg/m³".
[[nodiscard]] QString showCondition(const Condition& condition, const std::string& unit);
/// "2 regions above 55.4 µg/m³ · at least 1,240 km²".
[[nodiscard]] QString showFindings(const Frame& frame);
/// "missed 12 cells and 3 whole regions".
[[nodiscard]] QString showMisses(const Trace& trace);
/// "bfs (can miss)".
[[nodiscard]] QString showAlgorithm(Algorithm algorithm);
/// "15 Mar 2011  18:00 JST", with seconds if there are any or `step` has some.
[[nodiscard]] QString showTime(Time time, const TimeZone& zone, Duration step = {});
/// Roughly: "0.3 s", "12 min", "3.5 h", "15 years".
[[nodiscard]] QString showDuration(Duration duration);
/// A tooltip that shows this text as it stands, whatever markup it seems to have.
[[nodiscard]] QString plainTip(const QString& text);
/// The same for an item of a menu, cut to a line.
[[nodiscard]] QString plainItem(const std::string& text);
/// What went wrong, and what to do.
[[nodiscard]] QString showFailure(const std::exception_ptr& failure, bool withPlace = true);
/// "NW", for degrees clockwise from north.
[[nodiscard]] QString showBearing(double degrees);
/// "3.2 km NW of Chico", by the nearest place within 50 km, or else empty. All are in lon/lat.
[[nodiscard]] QString showWhereabouts(Point lonLat, const std::vector<Town>& places);
/// "37.4214° N, 141.0325° E".
[[nodiscard]] QString showPlace(Point lonLat);

} // namespace isofield
