isofield_module(ui USES engine LINKS Qt6::Widgets Qt6::OpenGLWidgets)
set_target_properties(isofield_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(isofield_ui PRIVATE QT_NO_KEYWORDS)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/resources/*.qss
     ${PROJECT_SOURCE_DIR}/resources/*.xpm)
qt_add_resources(isofield_ui embedded PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${embedded})
