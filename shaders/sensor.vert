layout(location = 0) in vec3 reading; // column, row, value
uniform float diameter;
flat out vec3 fill;

void main() {
    gl_Position = clipOf(pixelOf(reading.xy));
    gl_PointSize = diameter * pixelRatio;
    fill = colourOf(reading.z);
}
