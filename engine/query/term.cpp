#include "engine/query/term.h"

namespace isofield {

std::string Term::describe() const {
    constexpr std::array bases{
        "integer", "float", "string", "bool",    "instant", "duration", "length", "length", "number of windows",
        "point",   "place", "grid",   "instant", "region",  "vector",   "column", "word"};
    constexpr std::array domains{"",
                                 "",
                                 "",
                                 "a temporal field of ",
                                 "a spatial field of ",
                                 "a spatio-temporal field of ",
                                 "a raster of ",
                                 "a temporal field of spatial fields of ",
                                 "a spatial field of temporal fields of "};
    const std::string element = bases.at(std::size_t(base));
    if (domain > Domain::Window)
        return domains.at(std::size_t(domain)) + element + "s";
    return (element[0] == 'i' ? "an " : "a ") + element +
           (domain == Domain::Row && base != Base::Untyped ? " of each reading" : "");
}

} // namespace isofield
