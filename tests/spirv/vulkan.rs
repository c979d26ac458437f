//! Runs shaders on lavapipe, or on the first device if the loader offers no such driver.
//!
//! In set 0, binding 1 is the output and binding 3 is scratch; both start as zero. Every other buffer holds the input,
//! with `100 * k` added to each word in element `k` of an array of them. The input is also the push constants.
//!
//! A vertex and a fragment shader draw one triangle on 2 by 2 pixels of four floats, which are the output. The input
//! is also its vertices, each with four floats at location 0 and four integers at location 1.

#![allow(unsafe_code)]

use crate::descriptors::{self, Descriptor};
use ash::prelude::VkResult;
use ash::vk;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

const OUTPUT: u32 = 1;
const SCRATCH: u32 = 3;
const LEAST_WORDS: usize = 1024;
const PUSH_CONSTANT_BYTES: usize = 128;
const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL;
const PIXELS: vk::Extent2D = vk::Extent2D { width: 2, height: 2 };
const FLOATS: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// It lives as long as the process.
struct Gpu {
    _library: ash::Entry,
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
}

impl Gpu {
    /// With every feature of Vulkan 1.3 that it has.
    fn open() -> VkResult<Gpu> {
        // SAFETY: each call follows Vulkan's rules of use.
        unsafe {
            let library = ash::Entry::load().expect("Vulkan is missing; on Debian, `apt install libvulkan1`");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_hardware =
                |&gpu: &_| instance.get_physical_device_properties(gpu).device_type != vk::PhysicalDeviceType::CPU;
            let gpu = instance.enumerate_physical_devices()?.into_iter().min_by_key(is_hardware);
            let gpu = gpu.expect("there is no Vulkan device; on Debian, `apt install mesa-vulkan-drivers`");
            println!("running on {:?}", instance.get_physical_device_properties(gpu).device_name_as_c_str().unwrap());

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
            instance.get_physical_device_features2(gpu, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(gpu, &wanted, None)?;
            Ok(Gpu { _library: library, device, memory: instance.get_physical_device_memory_properties(gpu) })
        }
    }
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// One run, and the objects that it has made.
struct Job<'g> {
    gpu: &'g Gpu,
    made: Vec<Destructor>,
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.made.drain(..).rev().for_each(|destroy| destroy(&self.gpu.device));
    }
}

type Allocator<'a> = Option<&'a vk::AllocationCallbacks<'a>>;

impl Job<'_> {
    fn own<T: Copy + 'static>(&mut self, object: T, destroy: unsafe fn(&ash::Device, T, Allocator)) -> T {
        // SAFETY: the object is of this device, which is idle when the job ends.
        self.made.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    fn allocate(&mut self, need: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> VkResult<vk::DeviceMemory> {
        let types = (0..).zip(self.gpu.memory.memory_types_as_slice());
        let mut fitting =
            types.filter(|(at, ty)| need.memory_type_bits >> at & 1 == 1 && ty.property_flags.contains(flags));
        let wanted = vk::MemoryAllocateInfo::default().memory_type_index(fitting.next().unwrap().0);
        // SAFETY: the type is one of this device's.
        let memory = unsafe { self.gpu.device.allocate_memory(&wanted.allocation_size(need.size), None)? };
        Ok(self.own(memory, ash::Device::free_memory))
    }

    /// A buffer that holds these words, and where the host sees them until the job ends.
    fn buffer(&mut self, words: &[u32]) -> VkResult<(vk::Buffer, *const u32)> {
        use vk::BufferUsageFlags as Usage;
        let texels = Usage::STORAGE_TEXEL_BUFFER | Usage::UNIFORM_TEXEL_BUFFER;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::TRANSFER_DST | texels;
        let (device, wanted) = (&self.gpu.device, vk::BufferCreateInfo::default().size(4 * words.len() as u64));
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: each call follows Vulkan's rules of use, and the mapping has room for the words.
        unsafe {
            let buffer = self.own(device.create_buffer(&wanted.usage(usage), None)?, ash::Device::destroy_buffer);
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), flags)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u32>();
            mapped.copy_from(words.as_ptr(), words.len());
            Ok((buffer, mapped))
        }
    }

    fn descriptor_set(
        &mut self,
        needed: &BTreeMap<u32, Descriptor>,
    ) -> VkResult<(vk::PipelineLayout, vk::DescriptorSet)> {
        let binding = |(&number, it): (&u32, &Descriptor)| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(number).stage_flags(STAGES);
            binding.descriptor_type(it.ty).descriptor_count(it.count)
        };
        let (device, bindings) = (&self.gpu.device, Vec::from_iter(needed.iter().map(binding)));
        let sizes = needed.values().map(|it| vk::DescriptorPoolSize { ty: it.ty, descriptor_count: it.count });
        let sizes = Vec::from_iter(sizes);
        let constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_CONSTANT_BYTES as u32 }];
        // SAFETY: each call follows Vulkan's rules of use.
        unsafe {
            let wanted = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set = device.create_descriptor_set_layout(&wanted, None)?;
            let sets = [self.own(set, ash::Device::destroy_descriptor_set_layout)];
            let wanted = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            let layout = self.own(device.create_pipeline_layout(&wanted, None)?, ash::Device::destroy_pipeline_layout);
            let wanted = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.own(device.create_descriptor_pool(&wanted, None)?, ash::Device::destroy_descriptor_pool);
            let wanted = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
            Ok((layout, device.allocate_descriptor_sets(&wanted)?[0]))
        }
    }

    fn bind(&mut self, place: vk::WriteDescriptorSet, descriptor: Descriptor, buffer: vk::Buffer) -> VkResult<()> {
        let (device, write) = (&self.gpu.device, place.descriptor_type(descriptor.ty));
        // SAFETY: the set has this descriptor, and is not in use.
        unsafe {
            if let Some(format) = descriptor.format {
                let wanted = vk::BufferViewCreateInfo::default().buffer(buffer).format(format).range(vk::WHOLE_SIZE);
                let view = self.own(device.create_buffer_view(&wanted, None)?, ash::Device::destroy_buffer_view);
                device.update_descriptor_sets(&[write.texel_buffer_view(&[view])], &[]);
            } else {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            }
        }
        Ok(())
    }

    fn stage(
        &mut self,
        shader: &[u8],
        stage: vk::ShaderStageFlags,
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let code = ash::util::read_spv(&mut std::io::Cursor::new(shader)).unwrap();
        // SAFETY: the code has been validated.
        let module =
            unsafe { self.gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)? };
        let module = self.own(module, ash::Device::destroy_shader_module);
        let name = match stage {
            vk::ShaderStageFlags::VERTEX => c"vertex",
            _ => c"main",
        };
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name))
    }

    fn compute_pipeline(&mut self, shader: &[u8], layout: vk::PipelineLayout) -> VkResult<vk::Pipeline> {
        let stage = self.stage(shader, vk::ShaderStageFlags::COMPUTE)?;
        let wanted = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        // SAFETY: the layout has all that the shader uses.
        let made = unsafe { self.gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &wanted, None) };
        Ok(self.own(made.map_err(|it| it.1)?[0], ash::Device::destroy_pipeline))
    }

    fn graphics_pipeline(&mut self, shaders: &[Vec<u8>], layout: vk::PipelineLayout) -> VkResult<vk::Pipeline> {
        let stages = [
            self.stage(&shaders[0], vk::ShaderStageFlags::VERTEX)?,
            self.stage(&shaders[1], vk::ShaderStageFlags::FRAGMENT)?,
        ];
        let vertices = [vk::VertexInputBindingDescription::default().stride(32)];
        let attributes = [(0, FLOATS), (1, vk::Format::R32G32B32A32_SINT)].map(|(location, format)| {
            vk::VertexInputAttributeDescription { location, binding: 0, format, offset: 16 * location }
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&vertices)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports =
            [vk::Viewport::default().width(PIXELS.width as f32).height(PIXELS.height as f32).max_depth(1.0)];
        let scissors = [PIXELS.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let colours =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&colours);
        let mut target = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[FLOATS]);
        let wanted = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut target);
        // SAFETY: the layout has all that the shaders use.
        let made = unsafe { self.gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[wanted], None) };
        Ok(self.own(made.map_err(|it| it.1)?[0], ash::Device::destroy_pipeline))
    }

    /// Records the drawing of one triangle, and a copy of the pixels to `output`.
    fn draw(&mut self, commands: vk::CommandBuffer, vertices: vk::Buffer, output: vk::Buffer) -> VkResult<()> {
        let (device, colour, general) = (&self.gpu.device, vk::ImageAspectFlags::COLOR, vk::ImageLayout::GENERAL);
        let whole = vk::ImageSubresourceRange::default().aspect_mask(colour).level_count(1).layer_count(1);
        let wanted = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FLOATS)
            .extent(PIXELS.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
        // SAFETY: each call follows Vulkan's rules of use, and a pipeline is bound.
        unsafe {
            let image = self.own(device.create_image(&wanted, None)?, ash::Device::destroy_image);
            let memory =
                self.allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
            device.bind_image_memory(image, memory, 0)?;
            let wanted = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let view = device.create_image_view(&wanted.format(FLOATS).subresource_range(whole), None)?;
            let view = self.own(view, ash::Device::destroy_image_view);

            let begin = vk::ImageMemoryBarrier::default().image(image).subresource_range(whole).new_layout(general);
            wait(device, commands, &[begin.dst_access_mask(vk::AccessFlags::MEMORY_WRITE)]);
            let target = vk::RenderingAttachmentInfo::default().image_view(view).image_layout(general);
            let targets = [target.load_op(vk::AttachmentLoadOp::CLEAR)];
            let rendering = vk::RenderingInfo::default().render_area(PIXELS.into()).layer_count(1);
            device.cmd_begin_rendering(commands, &rendering.color_attachments(&targets));
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices], &[0]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_rendering(commands);
            wait(device, commands, &[]);
            let layer = vk::ImageSubresourceLayers::default().aspect_mask(colour).layer_count(1);
            let copy = vk::BufferImageCopy::default().image_subresource(layer).image_extent(PIXELS.into());
            device.cmd_copy_image_to_buffer(commands, image, general, output, &[copy]);
        }
        Ok(())
    }

    fn run(&mut self, shaders: &[Vec<u8>], groups: u32, input: &[u32], words: usize) -> VkResult<Vec<u32>> {
        let mut input = input.to_vec();
        input.resize(input.len().max(LEAST_WORDS), 0);
        let (output, seen) = self.buffer(&vec![0; words.max(LEAST_WORDS)])?;
        let needed = descriptors::needed(shaders);
        let (layout, set) = self.descriptor_set(&needed)?;
        for (&binding, &descriptor) in &needed {
            for element in 0..descriptor.count {
                let buffer = match binding {
                    OUTPUT => output,
                    SCRATCH => self.buffer(&[0; LEAST_WORDS])?.0,
                    _ if element == 0 => self.buffer(&input)?.0,
                    _ => self.buffer(&Vec::from_iter(input.iter().map(|word| word.wrapping_add(100 * element))))?.0,
                };
                let place = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                self.bind(place.dst_array_element(element), descriptor, buffer)?;
            }
        }
        let (point, pipeline) = match shaders {
            [compute] => (vk::PipelineBindPoint::COMPUTE, self.compute_pipeline(compute, layout)?),
            _ => (vk::PipelineBindPoint::GRAPHICS, self.graphics_pipeline(shaders, layout)?),
        };
        let constants = Vec::from_iter(input.iter().flat_map(|word| word.to_le_bytes()).take(PUSH_CONSTANT_BYTES));
        let device = &self.gpu.device;
        // SAFETY: every handle is of this device, and the output is read once the queue is idle again.
        unsafe {
            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let pool = self.own(pool, ash::Device::destroy_command_pool);
            let wanted = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&wanted)?[0];
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set], &[]);
            device.cmd_push_constants(commands, layout, STAGES, 0, &constants);
            if point == vk::PipelineBindPoint::COMPUTE {
                device.cmd_dispatch(commands, groups, 1, 1);
            } else {
                let vertices = self.buffer(&input)?.0;
                self.draw(commands, vertices, output)?;
            }
            wait(device, commands, &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(0, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            Ok(std::slice::from_raw_parts(seen, words).to_vec())
        }
    }
}

/// Records that all later commands, and the host, see what earlier ones wrote.
fn wait(device: &ash::Device, commands: vk::CommandBuffer, images: &[vk::ImageMemoryBarrier]) {
    let written = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
    let memory = [written.dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::HOST_READ)];
    let (all, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
    // SAFETY: the commands are being recorded, outside a render pass.
    unsafe { device.cmd_pipeline_barrier(commands, all, all | host, Default::default(), &memory, &[], images) }
}

/// The first `words` of the output. The shaders must be valid.
pub fn run(shaders: &[Vec<u8>], groups: u32, input: &[u32], words: usize) -> VkResult<Vec<u32>> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Mutex::new(Gpu::open().expect("Vulkan does not start")));
    let gpu = GPU.lock().unwrap_or_else(PoisonError::into_inner);
    Job { gpu: &gpu, made: Vec::new() }.run(shaders, groups, input, words)
}
