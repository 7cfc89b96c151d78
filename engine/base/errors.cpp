#include "engine/base/errors.h"

#include "engine/base/text.h"

#include <cerrno>
#include <system_error>

namespace isofield {

Error::Error(const std::string& place, const std::string& cause, const std::string& remedy)
    : std::runtime_error{printable((place.empty() ? "" : place + ": ") + cause +
                                   (remedy.empty() ? "" : "; " + remedy))},
      m_causeBegin{place.empty() ? 0 : place.size() + 2}, m_causeSize{cause.size()} {}

int exitStatusOf(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return ours ? ours->exitStatus() : 1;
}

std::string systemReason() {
    return lowerCase(std::generic_category().message(errno));
}

} // namespace isofield
