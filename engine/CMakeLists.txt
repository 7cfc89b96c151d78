isofield_module(engine/base LINKS Threads::Threads Boost::headers GDAL::GDAL tomlplusplus::tomlplusplus ZLIB::ZLIB ICU::uc ICU::i18n ${CCTZ} ${CMAKE_DL_LIBS})
isofield_module(engine/geo USES base LINKS GDAL::GDAL)
isofield_module(engine/model USES base geo LINKS ${UDUNITS})
# Every module above the model may use all three.
isofield_module_group(common base geo model)

isofield_module(engine/io/net USES common LINKS Boost::headers OpenSSL::SSL PkgConfig::mosquitto PkgConfig::rdkafka PkgConfig::curl
    simdjson::simdjson)
# Asio would otherwise compile Boost.DateTime for the timers of its TLS stream.
target_compile_definitions(isofield_net PRIVATE BOOST_ASIO_DISABLE_BOOST_DATE_TIME)
isofield_module(engine/io/store USES common LINKS SQLite::SQLite3 Boost::headers)
isofield_module(engine/io/sim USES common)
isofield_module(engine/io/formats USES common LINKS Boost::headers GDAL::GDAL simdjson::simdjson EXPAT::EXPAT ICU::uc ${NETCDF})
isofield_embed(generated/publishers.inc ${PROJECT_SOURCE_DIR}/resources/publishers.toml)
target_include_directories(isofield_formats PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
isofield_module_group(io net store sim formats)

isofield_module(engine/operators/window USES common)
isofield_module(engine/operators/field USES common window LINKS hwy::hwy)
file(GLOB interpolators CONFIGURE_DEPENDS operators/field/interpolators/*.cpp)
list(TRANSFORM interpolators REPLACE "^.*/(.*)\\.cpp$" "ISOFIELD_INTERPOLATOR(\\1)\n")
string(JOIN "" interpolators ${interpolators})
file(CONFIGURE OUTPUT generated/interpolators.inc CONTENT "${interpolators}")
target_include_directories(isofield_field PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
isofield_module(engine/operators/raster USES common LINKS hwy::hwy)
isofield_module(engine/operators/predicate USES common window field LINKS hwy::hwy)
isofield_module(engine/operators/regions USES common)
isofield_module_group(operators window field raster predicate regions)

isofield_module(engine/alerts USES common raster regions)
isofield_module(engine/render USES common raster)
isofield_module(engine/sources USES common io window LINKS Boost::headers GDAL::GDAL)
isofield_module(engine/query USES common sources field LINKS Boost::headers)
isofield_module(engine/exec USES common sources operators LINKS Boost::headers)
isofield_module(engine/pipeline USES common io operators alerts render sources query exec)

# A front end runs jobs through the pipeline alone, and writes what it shows in the formats.
isofield_module_group(front_end common formats render pipeline)

isofield_module(engine/server USES front_end net raster
    LINKS Boost::headers GDAL::GDAL OpenSSL::Crypto)
find_path(LEAFLET leaflet.min.js PATHS /usr/share/javascript/leaflet /usr/local/share/javascript/leaflet REQUIRED)
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/web/*)
isofield_embed(generated/page.inc ${page} ${LEAFLET}/leaflet.min.js ${LEAFLET}/leaflet.css)
# So that a change to the page compiles little else.
set_source_files_properties(server/page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(isofield_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

isofield_module_group(engine common io operators alerts render sources query exec pipeline server)
