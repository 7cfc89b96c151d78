#include "engine/io/formats/imagery/netcdf.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_times.h"
#include "engine/model/units.h"

#include <gdal_priv.h>
#include <netcdf.h>

#include <cmath>
#include <filesystem>

namespace isofield {

namespace {

std::string textOf(const GDALAttribute& attribute) {
    if (attribute.GetDataType().GetClass() != GEDTC_NUMERIC)
        return attribute.ReadAsString() ? attribute.ReadAsString() : "";
    std::vector<std::string> numbers;
    for (const double number : attribute.ReadAsDoubleArray())
        numbers.push_back(formatNumber(number));
    return join(numbers, ",");
}

void addVariables(const GDALGroup& group, int depth, std::vector<NetCdf::Variable>& all) {
    const char* const everything[] = {"SHOW_ALL=YES", nullptr};
    for (const std::string& name : group.GetMDArrayNames(everything)) {
        const auto array = group.OpenMDArray(name);
        if (!array || array->GetDataType().GetClass() == GEDTC_COMPOUND)
            continue;
        NetCdf::Variable& variable = all.emplace_back(NetCdf::Variable{array->GetFullName(), name});
        variable.isText = array->GetDataType().GetClass() == GEDTC_STRING;
        for (const auto& dimension : array->GetDimensions()) {
            variable.dimensions.push_back(dimension->GetName());
            variable.sizes.push_back(dimension->GetSize());
        }
        if (const GDALDataType type = array->GetDataType().GetNumericDataType(); GDALDataTypeIsInteger(type))
            variable.integerBits = GDALGetDataTypeSizeBits(type);
        for (const auto& attribute : array->GetAttributes(everything)) {
            variable.attributes[attribute->GetName()] = textOf(*attribute);
            if (attribute->GetName().starts_with("valid_"))
                variable.hasFloatRange = GDALDataTypeIsFloating(attribute->GetDataType().GetNumericDataType());
        }
    }
    for (const std::string& name : depth < 8 ? group.GetGroupNames() : std::vector<std::string>{})
        if (const auto inner = group.OpenGroup(name))
            addVariables(*inner, depth + 1, all);
}

template <class Value>
std::vector<Value> readAll(const GDALGroup& root, const NetCdf::Variable& variable, const GDALExtendedDataType& type,
                           const std::string& path) {
    constexpr std::uint64_t most = std::uint64_t{1} << 28;
    const auto array = variable.count() <= most ? root.OpenMDArrayFromFullname(variable.path) : nullptr;
    std::vector<Value> values(array ? variable.count() : 0);
    const std::vector<GUInt64> first(variable.sizes.size() + 1);
    std::vector<std::size_t> counts{variable.sizes.begin(), variable.sizes.end()};
    counts.push_back(1); // a scalar needs a pointer too
    if (!array || (!values.empty() && !array->Read(first.data(), counts.data(), nullptr, nullptr, type, values.data())))
        throw IoError{path, "the variable " + inQuotes(variable.name) + " cannot be read", "fetch the file again"};
    return values;
}

} // namespace

std::string NetCdf::Variable::operator[](const std::string& attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? "" : found->second;
}

std::uint64_t NetCdf::Variable::count() const {
    double product = 1;
    for (const std::uint64_t size : sizes)
        product *= double(size);
    return std::uint64_t(std::min(product, 0x1p62));
}

Calibration NetCdf::Variable::calibration() const {
    const auto numbersIn = [&](const char* attribute) {
        std::vector<double> numbers;
        for (const std::string& text : split((*this)[attribute], ','))
            if (const auto number = parseNumber(trimmed(text)))
                numbers.push_back(*number);
        return numbers;
    };
    const auto numberIn = [&](const char* attribute, double usual) {
        return parseNumber((*this)[attribute]).value_or(usual);
    };
    Calibration by{numberIn("scale_factor", 1), numberIn("add_offset", 0)};
    for (const char* attribute : {"_FillValue", "missing_value"})
        for (const double code : numbersIn(attribute))
            by.codes.push_back({code, NAN});
    const std::vector<double> range = numbersIn("valid_range");
    by.least = range.size() == 2 ? range[0] : numberIn("valid_min", by.least);
    by.most = range.size() == 2 ? range[1] : numberIn("valid_max", by.most);
    const double span = std::ldexp(1.0, integerBits);
    for (double* bound : {&by.least, &by.most})
        if (lowerCase((*this)["_Unsigned"]) == "true" && *bound < 0)
            *bound += span;
    // Some files give the range of the unpacked values, in floats, which the packed integers could then reach.
    const auto packed = [&](double bound) { return (bound - by.offset) / by.scale; };
    const auto isInReach = [&](double bound) { return std::isinf(bound) || std::abs(packed(bound)) <= span; };
    if (integerBits > 0 && hasFloatRange && isInReach(by.least) && isInReach(by.most) &&
        (by.scale != 1 || by.offset != 0)) {
        const double one = packed(by.least), other = packed(by.most);
        // Whole numbers could be meant either way, so both ranges then count.
        const bool mayBePacked = by.least == std::floor(by.least) && by.most == std::floor(by.most);
        by.least = std::min({one - 0.5, other - 0.5, mayBePacked ? by.least : HUGE_VAL});
        by.most = std::max({one + 0.5, other + 0.5, mayBePacked ? by.most : -HUGE_VAL});
    }
    if (by.least > by.most) { // the bounds are then not those of the numbers as read
        by.least = -HUGE_VAL;
        by.most = HUGE_VAL;
    }
    return by;
}

NetCdf::NetCdf(const std::string& path)
    : m_path{path}, m_dataset{owned(GDALDataset::Open(path.c_str(), GDAL_OF_MULTIDIM_RASTER))},
      m_root{m_dataset ? m_dataset->GetRootGroup() : nullptr} {}

double NetCdf::operator[](const std::string& name) const {
    const auto array = m_root ? m_root->OpenMDArray(name) : nullptr;
    const GUInt64 first = 0;
    const std::size_t count = 1;
    double value = NAN;
    if (array && array->GetDimensionCount() <= 1 && array->GetDataType().GetClass() == GEDTC_NUMERIC)
        array->Read(&first, &count, nullptr, nullptr, GDALExtendedDataType::Create(GDT_Float64), &value);
    return value == -999 ? NAN : value;
}

std::string NetCdf::attribute(const std::string& name) const {
    const auto found = m_root ? m_root->GetAttribute(name) : nullptr;
    return found ? textOf(*found) : "";
}

std::vector<NetCdf::Variable> NetCdf::variables() const {
    std::vector<Variable> all;
    if (m_root)
        addVariables(*m_root, 0, all);
    return all;
}

std::vector<double> NetCdf::numbersOf(const Variable& variable) const {
    constexpr double defaultFill = 9.9e36;
    if (variable.isText)
        throw IoError{m_path, "the variable " + inQuotes(variable.name) + " holds text where numbers belong",
                      "convert it, as with ncap2"};
    std::vector<double> numbers = readAll<double>(*m_root, variable, GDALExtendedDataType::Create(GDT_Float64), m_path);
    const Calibration by = variable.calibration();
    for (double& number : numbers)
        number = std::abs(number) < defaultFill ? by.unpacked(number) : NAN;
    return numbers;
}

std::vector<double> NetCdf::unixSecondsOf(const Variable& variable) const {
    std::string units = variable["units"];
    // CAMS names the start of its forecast only in words.
    if (const auto start =
            units.find(" since ") == std::string::npos ? timeInName(variable["long_name"], {}) : std::nullopt)
        units += " since " + formatTime(start->time);
    const std::string calendar = lowerCase(variable["calendar"]);
    const std::optional<UnitConversion> toSeconds = unixSecondsIn(units, calendar);
    if (!toSeconds)
        throw IoError{m_path,
                      "the file's times, in " + inQuotes(units) +
                          (calendar.empty() ? "" : " by the calendar " + inQuotes(calendar)) + ", are not real dates",
                      "convert them, as with cdo setcalendar,standard and settunits,days"};
    std::vector<double> numbers = numbersOf(variable);
    std::transform(numbers.begin(), numbers.end(), numbers.begin(), *toSeconds);
    return numbers;
}

/// GDAL 3.6 frees a scalar string before it copies it, and shows a row of characters as numbers.
std::optional<std::string> NetCdf::loneTextOf(const Variable& variable) const {
    constexpr std::uint64_t longest = 4096;
    int file = 0, group = 0, number = 0, rank = -1;
    if (variable.sizes.size() > 1 || variable.count() > longest ||
        nc_open(std::filesystem::absolute(m_path).c_str(), NC_NOWRITE, &file) != NC_NOERR)
        return std::nullopt;
    const std::string groups = variable.path.substr(0, variable.path.rfind('/'));
    group = file;
    nc_type type = NC_NAT;
    if ((groups.empty() || nc_inq_grp_full_ncid(file, groups.c_str(), &group) == NC_NOERR) &&
        nc_inq_varid(group, variable.name.c_str(), &number) == NC_NOERR)
        nc_inq_var(group, number, nullptr, &type, &rank, nullptr, nullptr);
    std::optional<std::string> found;
    if (char* text = nullptr; type == NC_STRING && rank == 0) {
        found = nc_get_var_string(group, number, &text) == NC_NOERR && text ? trimmed(text) : "";
        nc_free_string(1, &text);
    } else if (type == NC_CHAR && rank == 1 && variable.sizes.size() == 1) {
        std::vector<char> letters(variable.count() + 1);
        const std::size_t first = 0, count = variable.count();
        found =
            nc_get_vara_text(group, number, &first, &count, letters.data()) == NC_NOERR ? trimmed(letters.data()) : "";
    }
    nc_close(file);
    return found;
}

std::vector<std::string> NetCdf::textsOf(const Variable& variable) const {
    std::vector<std::string> texts;
    for (char* text : readAll<char*>(*m_root, variable, GDALExtendedDataType::CreateString(), m_path)) {
        texts.emplace_back(trimmed(text ? text : ""));
        CPLFree(text);
    }
    return texts;
}

std::uint64_t NetCdf::bytesOfNumbers() const {
    std::uint64_t bytes = 0;
    const char* const all[] = {"SHOW_ALL=YES", nullptr};
    for (const std::string& name : m_root ? m_root->GetMDArrayNames(all) : std::vector<std::string>{})
        if (const auto array = m_root->OpenMDArray(name); array && array->GetDataType().GetClass() == GEDTC_NUMERIC)
            bytes += array->GetTotalElementsCount() * array->GetDataType().GetSize();
    return bytes;
}

} // namespace isofield
