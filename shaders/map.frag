// Land and sea, then the field or the hatch of no data, then the basemap's lines and names.
uniform sampler2D field;
uniform sampler2D land;
uniform vec3 seaColour;
uniform vec3 landColour;
uniform vec3 hatchColour;
uniform bool hasField;
out vec4 colour;

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, viewSize.y - gl_FragCoord.y);
    vec3 paint = mix(seaColour, landColour, backdropAt(land, gl_FragCoord.xy).r);

    ivec2 cell = ivec2(floor((pixel - gridCorner) / cellPixels));
    ivec2 inside = clamp(cell, ivec2(0), textureSize(field, 0) - 1);
    float value = texelFetch(field, inside, 0).r;
    // Drivers may optimise isnan() away.
    bool hasValue = cell == inside && (floatBitsToUint(value) & 0x7FFFFFFFu) <= 0x7F800000u;
    float stripe = clamp(1.2 - abs(mod((pixel.x + pixel.y) / pixelRatio, 9.0) - 4.5), 0.0, 1.0);
    if (hasField)
        paint = hasValue ? colourOf(value) : paint + hatchColour * stripe;

    colour = vec4(underLinework(paint, gl_FragCoord.xy), 1.0);
}
