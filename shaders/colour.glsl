// The colour of a value. It follows ColourScale::stepOf in engine/carto, which the tests hold it to.
uniform sampler2D colours;
uniform vec3 scale; // low, anchor, high
uniform bool logarithmic;
uniform bool reversed;
uniform bool greyed;
uniform bool classed; // values are places in a list
uniform vec3 classColours[10];

float warp(float value) {
    return logarithmic ? log(value) : value;
}

vec3 colourOf(float value) {
    float end = value > scale.y ? scale.z : scale.x;
    float share = (warp(clamp(value, scale.x, scale.z)) - warp(scale.y)) / (warp(end) - warp(scale.y));
    int fromAnchor = clamp(int(share * 128.0), 0, 127);
    bool beyond = reversed ? value < scale.y : value > scale.y;
    vec3 rgb = classed ? classColours[int(value) % 10]
                       : texelFetch(colours, ivec2(beyond ? 128 + fromAnchor : 127 - fromAnchor, 0), 0).rgb;
    return greyed ? vec3(0.1 + 0.5 * dot(rgb, vec3(0.3, 0.6, 0.1))) : rgb;
}
