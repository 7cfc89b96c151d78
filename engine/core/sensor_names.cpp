#include "engine/core/sensor_names.h"

#include "engine/core/text.h"

namespace isofield {
namespace {

constexpr auto firstNamed = std::uint32_t(SensorId::None);

} // namespace

SensorNames::SensorNames() : m_names{""}, m_ids{{"", SensorId::None}} {}

std::optional<SensorId> SensorNames::numbered(std::string_view name) {
    if (name.empty() || name.size() > 9 || (name[0] == '0' && name.size() > 1))
        return std::nullopt;
    std::uint32_t number = 0;
    for (const char c : name) {
        if (!isDigit(c))
            return std::nullopt;
        number = number * 10 + std::uint32_t(c - '0');
    }
    return SensorId{number};
}

SensorId SensorNames::idOf(std::string_view name) {
    if (const auto id = numbered(name))
        return *id;
    const std::lock_guard lock{m_mutex};
    if (const auto known = m_ids.find(name); known != m_ids.end())
        return known->second;
    if (m_names.size() > mostNames)
        return SensorId::None;
    const SensorId id{firstNamed + std::uint32_t(m_names.size())};
    m_ids.emplace(m_names.emplace_back(name), id);
    return id;
}

std::string SensorNames::nameOf(SensorId id) const {
    if (std::uint32_t(id) < firstNamed)
        return std::to_string(std::uint32_t(id));
    const std::lock_guard lock{m_mutex};
    return m_names[std::uint32_t(id) - firstNamed];
}

} // namespace isofield
