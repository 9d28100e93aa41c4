package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

// GetImageRequirementsInfo checks clGetImageRequirementsInfoEXT, and returns what it was told of the image.
func GetImageRequirementsInfo(c *frontend.Context, props frontend.Properties, flags enum.MemBits, format *frontend.Format, d *ImageDesc,
	name enum.ImageRequirement,
) (desc frontend.ImageDesc, err error) {
	if err := contextHasImages(c); err != nil {
		return desc, err
	}
	if err := first(memoryProperties(c, props, flags), creationFlags(flags, imageFlags)); err != nil {
		return desc, err
	}
	if format != nil {
		desc.Format, err = *format, imageFormat(format)
	}
	switch axis := frontend.ImageAxes[name]; {
	case name == enum.ImageRequirementsSizeEXT && (format == nil || d == nil):
		return desc, enum.InvalidValue.Errorf("%v needs an image_format and an image_desc", name)
	case err != nil || d == nil:
		return desc, err
	case axis != nil:
		desc.Type = d.Type
		if _, has := axis[d.Type]; !has && !d.AnyType {
			return desc, enum.InvalidImageDescriptor.Errorf("an image of the type %v has no %v", d.Type, name)
		}
		return desc, nil
	}
	if err := imageGeometry(d); err != nil {
		return desc, err
	}
	desc.Type, desc.Extent = d.Type, d.extent()
	if name == enum.ImageRequirementsSizeEXT {
		desc.Layout, err = d.layout(&desc, true)
	}
	return desc, err
}
