// Where the grid lies in the widget. Pixels are device pixels from the top left.
uniform vec2 viewSize;
uniform vec2 gridCorner;
uniform float cellPixels;
uniform float pixelRatio;

vec2 pixelOf(vec2 cell) {
    return gridCorner + cell * cellPixels;
}

vec4 clipOf(vec2 pixel) {
    return vec4(vec2(2.0, -2.0) * pixel / viewSize + vec2(-1.0, 1.0), 0.0, 1.0);
}
